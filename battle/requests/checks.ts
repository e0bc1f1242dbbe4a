import type { Needs } from "../../actors/world.ts";
import type { MemberSpec } from "../../model/member.ts";
import { alreadyTaken, invalid, noAuthority, noSuch, wrongState, type Refusal } from "../../model/result.ts";
import { baseMode } from "../../model/settings.ts";
import { quote } from "../../model/text.ts";

type Deps = Needs<"settings" | "squads" | "peers" | "spawner">;

/** Why these cannot be added to a side, if they cannot. */
export function refuseNewcomers(
  deps: Deps,
  side: string,
  members: readonly MemberSpec[],
): Refusal | undefined {
  const ids = new Set<string>();
  const peers = new Set<string>();
  for (const { id, peer } of members) {
    if (id !== undefined && (ids.has(id) || deps.spawner.isTaken(id))) return alreadyTaken("unit", id);
    if (id !== undefined) ids.add(id);
    if (peer === undefined) continue;
    if (baseMode(deps.settings.mode) !== "open")
      return invalid("members[].peer is for open mode; here a peer gets a unit by joining");
    const context = deps.peers.get(peer)?.context;
    if (!context) return noSuch("peer", peer);
    const hasUnit =
      peers.has(peer) ||
      context.unit !== null ||
      deps.spawner.queue.entries.some(({ record }) => record.peer === peer);
    if (hasUnit) return invalid(`${quote(peer)} already has a unit`);
    if (context.side !== side)
      return invalid(`${quote(peer)} is on the side ${quote(context.side)}, not ${quote(side)}`);
    peers.add(peer);
  }
  return deps.spawner.refuseTooMany(members.length);
}

export function refuseWhileSpawning(deps: Deps, squad: string): Refusal | undefined {
  if (deps.squads.of(squad).context.awaited === 0) return undefined;
  return wrongState(`squad ${quote(squad)} is still waiting for members; try again once they have spawned`);
}

/** Why a peer cannot own a squad, on `side` if that is given. */
export function refuseOwner(deps: Deps, owner: string, side?: string): Refusal | undefined {
  const peer = deps.peers.of(owner);
  if (deps.peers.is(owner, "spectating"))
    return noAuthority(`${quote(owner)} is a spectator, and cannot own a squad`);
  if (side !== undefined && peer.context.side !== side)
    return invalid(
      `the owner ${quote(owner)} is on the side ${quote(peer.context.side)}, not ${quote(side)}`,
    );
}
