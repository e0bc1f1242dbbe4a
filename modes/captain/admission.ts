import type { Feature } from "../../actors/feature.ts";
import { isSpectating } from "../../actors/peers.ts";
import { BATTLE, inLobby, type World } from "../../actors/world.ts";
import { isSide, SIDES } from "../../model/captain.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import { refuseEnlistment } from "../../rules/enlistment-fields.ts";
import { relieveAiCaptain, type AiCaptains } from "./ai-captains.ts";
import { capOf, fillPlaces, freePlaces } from "./places.ts";

function refuseSide(side: string): Refusal | undefined {
  if (!isSide(side)) return refuse("invalid", `side: ${quote(side)} is not known; ${suggest(side, SIDES)}`);
}

/** Gives a side's free places to those on its waiting list, and tells them. */
export function callUp(world: World, side: string): void {
  for (const peer of fillPlaces(world, side))
    world.publish({ type: "chat", to: peer, message: `You have a place as a captain of the ${side} side.` });
}

function whySpectating(world: World, side: string): string {
  const battle = world.battle.of(BATTLE);
  if (battle.matches("ended")) return "the battle is over";
  if (freePlaces(world, side) === 0)
    return `the ${side} side is full, at its cap of ${capOf(world.settings, side)} captains`;
  const hasNext = battle.context.round < (battle.context.match?.rounds ?? 1);
  return `the battle has already started${hasNext ? ", and free places are given out at the next round" : ""}`;
}

/** Admits peers up to the cap, and has the rest wait as spectators. */
export function admissionPart(world: World, ai: AiCaptains): Feature {
  const seat = (peer: string, side: string): void => {
    if (ai.has(peer)) return;
    if (inLobby(world)) fillPlaces(world, side);
    else if (!world.battle.of(BATTLE).matches("ended")) relieveAiCaptain(world, ai, peer);
    if (!isSpectating(world, peer)) return;
    const why = whySpectating(world, side);
    world.log.info("Spawn", `${quote(peer)} spectates: ${why}`);
    world.publish({ type: "chat", to: peer, message: `You are a spectator: ${why}.` });
  };
  world.sequence.listen(world.signals.peerLeft.stream$, ({ side }) => inLobby(world) && callUp(world, side));
  return {
    name: "admission",
    handlers: {
      createSquad: (request, next) => refuseSide(request.side) ?? next(request),
      join(request, next) {
        const result = refuseSide(request.side) ?? refuseEnlistment(request) ?? next(request);
        if (result.ok) seat(request.peer, request.side);
        return result;
      },
      changeSide(request, next) {
        const { peer, side } = request;
        const from = world.peers.get(peer)?.context.side;
        if (from === undefined || from === side) return next(request);
        const refusal = refuseSide(side);
        if (refusal) return refusal;
        if (ai.has(peer)) return refuse("invalid", `${quote(peer)} is an AI captain, and keeps to its side`);
        world.peers.send(peer, { type: "SPECTATE" });
        const result = next(request);
        if (inLobby(world)) callUp(world, from);
        seat(peer, side);
        return result;
      },
    },
  };
}
