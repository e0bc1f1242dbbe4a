import type { Needs } from "../../actors/world.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Placement } from "../../model/enlisted.ts";
import type { MemberSpec } from "../../model/member.ts";
import type { Enlistment } from "./enlistment.ts";
import type { Follower } from "./rules.ts";
import { staysBack } from "./stay-backs.ts";

type Deps = Needs<"field" | "squads" | "spawner" | "departures">;

/** A follower who is yet to spawn. */
export type PartyMember = Follower & Pick<MemberSpec, "id" | "data">;

/** What a player left behind, and gets back in place of a new party if they join again. */
export type Leaver = {
  side: string;
  onField: string[];
  unspawned: PartyMember[];
  /** Set if they had fallen. They come back without a unit. */
  fallen?: { unit: string; placement: Placement | null };
};

export const rankOf = ({ tags }: UnitRecord): "retinue" | "companion" =>
  tags.includes("companion") ? "companion" : "retinue";

/** Those of a leaver's party who have yet to spawn do not. Their retinue is released to the army. */
export function releaseParty(
  { field, squads, spawner }: Deps,
  enlistment: Enlistment,
  hasFallen: boolean,
): Leaver {
  const {
    peer,
    side,
    placement,
    party: [unit, ...followers],
  } = enlistment;
  const party = new Set([...followers, ...squads.ownedBy(peer).flatMap((squad) => squads.membersOf(squad))]);
  party.delete(unit);
  const unspawned = spawner.queue.entries
    .filter(({ id }) => party.has(id))
    .map(({ id, record, stayBack }) => ({
      id,
      troop: record.troop,
      data: record.data,
      rank: rankOf(record),
      stayBack,
    }));
  spawner.cancel(({ id }) => party.has(id));
  const onField = [...party]
    .flatMap((id) => recordOf(field, id) ?? [])
    .filter((record) => record.peer === null && record.rank !== "lord");
  // Whom the host added to their squads goes with the retinue.
  for (const record of onField)
    if (squads.get(record.squad)?.context.owner === peer) record.rank ??= "retinue";
  return {
    side,
    onField: onField.map(({ id }) => id),
    unspawned,
    fallen: hasFallen ? { unit, placement } : undefined,
  };
}

/**
 * The survivors of a party, and those who never spawned, as far as `rolesFor` has places for them. For another side,
 * the survivors leave the field and spawn again.
 */
export function reclaimParty(
  deps: Deps,
  leaver: Leaver,
  side: string,
  rolesFor: <Member extends Follower>(followers: Member[]) => (Member & { role: string })[],
): { kept: { record: UnitRecord; role: string }[]; toSpawn: (PartyMember & { role: string })[] } {
  const { field, squads, spawner } = deps;
  const isUnclaimed = (record: UnitRecord): boolean =>
    record.side === leaver.side &&
    record.peer === null &&
    squads.get(record.squad)?.context.owner === null &&
    !staysBack(squads, record);
  const survivors = leaver.onField
    .flatMap((id) => recordOf(field, id) ?? [])
    .filter(isUnclaimed)
    .map((record) => ({
      id: record.id,
      troop: record.troop,
      data: record.data,
      rank: rankOf(record),
      record,
    }));
  const unspawned = leaver.unspawned
    .filter(({ id = "" }) => !spawner.isTaken(id))
    .slice(0, Math.max(0, spawner.room - 1));
  const taken = rolesFor<PartyMember & { record?: UnitRecord }>([...survivors, ...unspawned]);
  const kept = taken.flatMap(({ record, role }) => (record ? [{ record, role }] : []));
  if (side === leaver.side) {
    for (const { record } of kept) record.rank = rankOf(record);
    return { kept, toSpawn: taken.filter(({ record }) => !record) };
  }
  deps.departures.removeUnits(
    kept.map(({ record }) => record.id),
    "dismissed",
  );
  return { kept: [], toSpawn: taken };
}
