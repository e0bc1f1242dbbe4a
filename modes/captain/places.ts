import type { Peers } from "../../actors/peers.ts";
import type { Needs } from "../../actors/world.ts";
import type { Settings } from "../../model/settings.ts";
import { quote } from "../../model/text.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";

export const isMerged = ({ captain }: Settings, side: string): boolean =>
  captain.enabled && (captain.mergedSide === "both" || captain.mergedSide === side);

/** The formation of a side's bots until they are dealt, and of its squads under the AI. */
export const commonFormation = (settings: Settings, side: string): number =>
  isMerged(settings, side) ? settings.captain.realFormationIndex : 0;

/** The definition of a squad that is made for a captain. */
export const definitionFor = (
  { settings, peers }: Needs<"settings" | "peers">,
  captain: string,
): string | null => peers.of(captain).context.definition ?? settings.captain.definition ?? null;

/** How many captains a side may have. Where it is not merged, each needs a formation. */
export const capOf = (settings: Settings, side: string): number =>
  isMerged(settings, side)
    ? settings.captain.teamCap
    : Math.min(settings.captain.teamCap, FORMATIONS_PER_SIDE);

/** A side's peers, in the order in which they came to it. */
const peersOf = (peers: Peers, side: string): string[] =>
  peers
    .ids()
    .map((peer) => peers.of(peer).context)
    .filter((peer) => peer.side === side)
    .sort((a, b) => a.arrival - b.arrival)
    .map((peer) => peer.id);

/** The peers who hold a side's places, whether or not they are standing or connected. */
export const captainsOf = (peers: Peers, side: string): string[] =>
  peersOf(peers, side).filter((peer) => !peers.is(peer, "spectating"));

/** A side's spectators, the longest waiting first. */
export const waitingList = (peers: Peers, side: string): string[] =>
  peersOf(peers, side).filter((peer) => peers.is(peer, "spectating"));

export const freePlaces = ({ settings, peers }: Needs<"settings" | "peers">, side: string): number =>
  capOf(settings, side) - captainsOf(peers, side).length;

export function admit({ peers, log }: Needs<"peers" | "log">, peer: string): void {
  peers.send(peer, { type: "ADMIT" });
  log.info("Spawn", `${quote(peer)} is admitted as a captain of ${peers.of(peer).context.side}`);
}
