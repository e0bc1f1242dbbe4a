import type { Needs } from "../../actors/world.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { Placement } from "../../model/enlisted.ts";
import type { MemberSpec } from "../../model/member.ts";
import type { TroopName } from "../../model/troops.ts";
import { hasArrived, type Enlistment } from "./enlistment.ts";
import { refuseRetinue } from "./rules.ts";
import { staysBack } from "./stay-backs.ts";

type Deps = Needs<"field" | "settings" | "squads" | "spawner" | "departures">;

/** One of a party who is yet to spawn. The player has no rank. */
export type PartyMember = Pick<MemberSpec, "id" | "peer" | "mounted" | "data"> & {
  troop: TroopName;
  rank?: "retinue" | "companion";
  stayBack?: boolean;
};

/** What a player left behind, and gets back in place of a new party if they join again. */
export type Leaver = {
  side: string;
  onField: string[];
  unspawned: PartyMember[];
  /** Set if they had fallen. They come back without a unit. */
  fallen?: { unit: string; placement: Placement | null };
};

const rankOf = ({ tags }: UnitRecord): "retinue" | "companion" =>
  tags.includes("companion") ? "companion" : "retinue";

/** Those of a leaver's party who have yet to spawn do not. A retinue that reached the army is the army's now. */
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
  for (const record of onField) if (record.rank === "retinue" && hasArrived(enlistment)) record.rank = null;
  return {
    side,
    onField: onField.map(({ id }) => id),
    unspawned,
    fallen: hasFallen ? { unit, placement } : undefined,
  };
}

/**
 * The survivors of a party, as far as the player's tier allows, and those who never spawned. For another side, the
 * survivors leave the field and spawn again.
 */
export function reclaimParty(
  deps: Deps,
  leaver: Leaver,
  side: string,
  tier: number,
): { kept: string[]; toSpawn: PartyMember[] } {
  const { field, squads, spawner, settings } = deps;
  let retinue = 0;
  const isAllowed = (rank: PartyMember["rank"]): boolean =>
    rank === "companion" || !refuseRetinue(settings.enlisted, tier, ++retinue);
  const isUnclaimed = (record: UnitRecord): boolean =>
    record.side === leaver.side &&
    record.peer === null &&
    squads.get(record.squad)?.context.owner === null &&
    !staysBack(squads, record);
  const survivors = leaver.onField
    .flatMap((id) => recordOf(field, id) ?? [])
    .filter((record) => isUnclaimed(record) && isAllowed(rankOf(record)));
  const unspawned = leaver.unspawned
    .filter(({ id = "", rank }) => !spawner.isTaken(id) && isAllowed(rank))
    .slice(0, Math.max(0, spawner.room - 1));
  const ids = survivors.map(({ id }) => id);
  if (side === leaver.side) {
    for (const record of survivors) record.rank = rankOf(record);
    return { kept: ids, toSpawn: unspawned };
  }
  deps.departures.removeUnits(ids, "dismissed");
  return {
    kept: [],
    toSpawn: [
      ...survivors.map((record) => ({
        id: record.id,
        troop: record.troop,
        data: record.data,
        rank: rankOf(record),
      })),
      ...unspawned,
    ],
  };
}
