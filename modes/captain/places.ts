import { isSpectating } from "../../actors/peers.ts";
import type { World } from "../../actors/world.ts";
import type { Settings } from "../../model/settings.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";

export const isMerged = ({ captain }: Settings, side: string): boolean =>
  captain.enabled && (captain.mergedSide === "both" || captain.mergedSide === side);

/** How many captains a side may have. Where it is not merged, each needs a formation. */
export const capOf = (settings: Settings, side: string): number =>
  isMerged(settings, side)
    ? settings.captain.teamCap
    : Math.min(settings.captain.teamCap, FORMATIONS_PER_SIDE);

/** A side's peers, in the order in which they came to it. */
const peersOf = ({ peers }: World, side: string): string[] =>
  peers
    .ids()
    .map((peer) => peers.of(peer).context)
    .filter((peer) => peer.side === side)
    .sort((a, b) => a.arrival - b.arrival)
    .map((peer) => peer.id);

/** The peers who hold a side's places, whether or not they are standing or connected. */
export const captainsOf = (world: World, side: string): string[] =>
  peersOf(world, side).filter((peer) => !isSpectating(world, peer));

export const freePlaces = (world: World, side: string): number =>
  capOf(world.settings, side) - captainsOf(world, side).length;

export function admit(world: World, peer: string): void {
  world.peers.send(peer, { type: "ADMIT" });
  world.log.info("Spawn", `${quote(peer)} is admitted as a captain of ${world.peers.of(peer).context.side}`);
}

/** Gives a side's free places to the spectators who have waited longest, and returns them. */
export function fillPlaces(world: World, side: string): string[] {
  const next = peersOf(world, side)
    .filter((peer) => isSpectating(world, peer))
    .slice(0, freePlaces(world, side));
  for (const peer of next) admit(world, peer);
  return next;
}
