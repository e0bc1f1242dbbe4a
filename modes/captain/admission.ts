import type { Needs } from "../../actors/world.ts";
import { isSide, SIDES } from "../../model/captain.ts";
import { invalid, type Refusal } from "../../model/result.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import type { AiCaptains } from "./ai-captains.ts";
import { admit, capOf, freePlaces, waitingList } from "./places.ts";

type Deps = Needs<"peers" | "battle" | "settings" | "log" | "publish">;

export function refuseSide({ side }: { side: string }): Refusal | undefined {
  if (!isSide(side)) return invalid(`side: ${quote(side)} is not known; ${suggest(side, SIDES)}`);
}

/** Gives a side's free places to the spectators who have waited longest, and tells all but `newcomer`. */
export function fillPlaces(deps: Deps, side: string, newcomer?: string): void {
  for (const peer of waitingList(deps.peers, side).slice(0, freePlaces(deps, side))) {
    admit(deps, peer);
    if (peer !== newcomer)
      deps.publish({ type: "chat", to: peer, message: `You have a place as a captain of the ${side} side.` });
  }
}

/** Finds a place for one who has just come to a side, or tells them why they spectate. */
export function findPlace(deps: Deps, ai: AiCaptains, peer: string, side: string): void {
  const { battle, peers, log, publish } = deps;
  if (battle.state === "lobby") fillPlaces(deps, side, peer);
  else if (battle.state !== "ended") ai.handPlaceTo(peer);
  if (!peers.is(peer, "spectating")) return;
  const why =
    ai.isWipedOut(peer) && battle.state !== "ended"
      ? "you have lost all your troops in this round"
      : whySpectating(deps, side);
  log.info("Spawn", `${quote(peer)} spectates: ${why}`);
  publish({ type: "chat", to: peer, message: `You are a spectator: ${why}.` });
}

function whySpectating(deps: Deps, side: string): string {
  const { state, context } = deps.battle;
  if (state === "ended") return "the battle is over";
  if (freePlaces(deps, side) === 0)
    return `the ${side} side is full, at its cap of ${capOf(deps.settings, side)} captains`;
  const hasNext = context.round < (context.match?.rounds ?? 1);
  return `the battle has already started${hasNext ? ", and free places are given out at the next round" : ""}`;
}
