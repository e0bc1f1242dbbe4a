import { isSpectating } from "../../actors/peers.ts";
import { isUnitTaken, refuseTooManyUnits } from "../../actors/squad/spawning.ts";
import type { World } from "../../actors/world.ts";
import type { MemberSpec } from "../../model/member.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

export const noSuch = (kind: string, id: string): Refusal =>
  refuse("unknown", `there is no ${kind} ${quote(id)}`);

export const refuseUnknownSquad = (world: World, squad: string): Refusal | undefined =>
  world.squads.get(squad) ? undefined : noSuch("squad", squad);

export const refuseUnknownUnit = (world: World, unit: string): Refusal | undefined =>
  world.field.rows.has(unit) ? undefined : noSuch("unit", unit);

const refuseUnknownPeer = (world: World, peer: string): Refusal | undefined =>
  world.peers.get(peer) ? undefined : noSuch("peer", peer);

export const alreadyTaken = (kind: string, id: string): Refusal =>
  refuse("invalid", `there is already a ${kind} ${quote(id)}; choose another id`);

/** Why these cannot be added to a side, if they cannot. */
export function refuseNewcomers(
  world: World,
  side: string,
  members: readonly MemberSpec[],
): Refusal | undefined {
  const ids = new Set<string>();
  const peers = new Set<string>();
  for (const { id, peer } of members) {
    if (id !== undefined && (ids.has(id) || isUnitTaken(world, id))) return alreadyTaken("unit", id);
    if (id !== undefined) ids.add(id);
    if (peer === undefined) continue;
    if (world.settings.mode !== "open")
      return refuse("invalid", "members[].peer is for open mode; here a peer gets a unit by joining");
    const context = world.peers.get(peer)?.context;
    if (!context) return noSuch("peer", peer);
    const hasUnit =
      peers.has(peer) ||
      context.unit !== null ||
      world.spawns.entries.some(({ record }) => record.peer === peer);
    if (hasUnit) return refuse("invalid", `${quote(peer)} already has a unit`);
    if (context.side !== side)
      return refuse("invalid", `${quote(peer)} is on the side ${quote(context.side)}, not ${quote(side)}`);
    peers.add(peer);
  }
  return refuseTooManyUnits(world, members.length);
}

export function refuseWhileSpawning(world: World, squad: string): Refusal | undefined {
  if (world.squads.of(squad).context.awaited === 0) return undefined;
  return refuse(
    "wrongState",
    `squad ${quote(squad)} is still waiting for members; try again once they have spawned`,
  );
}

/** Why a peer cannot own a squad, on `side` if that is given. */
export function refuseOwner(world: World, owner: string, side?: string): Refusal | undefined {
  const peer = world.peers.get(owner);
  if (!peer) return refuseUnknownPeer(world, owner);
  if (isSpectating(world, owner))
    return refuse("noAuthority", `${quote(owner)} is a spectator, and cannot own a squad`);
  if (side !== undefined && peer.context.side !== side) {
    return refuse(
      "invalid",
      `the owner ${quote(owner)} is on the side ${quote(peer.context.side)}, not ${quote(side)}`,
    );
  }
}
