import type { Part } from "../../actors/part.ts";
import { isSpectating } from "../../actors/peers.ts";
import { inLobby, type World } from "../../actors/world.ts";
import { SIDES } from "../../model/captain.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import type { Settings } from "../../model/settings.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";
import { refuseEnlistment } from "../../rules/enlistment-fields.ts";

export const isMerged = ({ captain }: Settings, side: string): boolean =>
  captain.enabled && (captain.mergedSide === "both" || captain.mergedSide === side);

/** How many captains a side may have. Where it is not merged, each needs a formation. */
const capOf = (settings: Settings, side: string): number =>
  isMerged(settings, side)
    ? settings.captain.teamCap
    : Math.min(settings.captain.teamCap, FORMATIONS_PER_SIDE);

const peersOf = ({ peers }: World, side: string): string[] =>
  peers.ids().filter((peer) => peers.of(peer).context.side === side);

/** A side's admitted peers, in the order in which they were first seen. */
export const captainsOf = (world: World, side: string): string[] =>
  peersOf(world, side).filter((peer) => !isSpectating(world, peer));

function refuseSide(side: string): Refusal | undefined {
  if (!SIDES.some((known) => known === side))
    return refuse("invalid", `side: ${quote(side)} is not known; ${suggest(side, SIDES)}`);
}

/** Gives a side's free places to the spectators who have waited longest. */
function fillPlaces(world: World, side: string): void {
  const free = capOf(world.settings, side) - captainsOf(world, side).length;
  for (const peer of peersOf(world, side)
    .filter((waiting) => isSpectating(world, waiting))
    .slice(0, Math.max(0, free))) {
    world.peers.send(peer, { type: "ADMIT" });
    world.log.info("Spawn", `${quote(peer)} is admitted as a captain of ${side}`);
  }
}

function seat(world: World, peer: string, side: string): void {
  if (inLobby(world)) fillPlaces(world, side);
  if (!isSpectating(world, peer)) return;
  const why = inLobby(world)
    ? `the ${side} side is full, at its cap of ${capOf(world.settings, side)} captains`
    : "the battle has already started";
  world.log.info("Spawn", `${quote(peer)} spectates: ${why}`);
  world.publish({ type: "chat", to: peer, message: `You are a spectator: ${why}.` });
}

/** Admits peers up to the cap, and has the rest spectate. */
export function admissionPart(world: World): Part {
  world.sequence.listen(
    world.signals.peerLeft.stream$,
    ({ side }) => inLobby(world) && fillPlaces(world, side),
  );
  return {
    name: "admission",
    handlers: {
      join(request, next) {
        const result = refuseSide(request.side) ?? refuseEnlistment(request) ?? next(request);
        if (result.ok) seat(world, request.peer, request.side);
        return result;
      },
      changeSide: () => refuse("wrongState", "leave, and join the other side"),
    },
  };
}
