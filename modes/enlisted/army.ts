import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import { facingOf, type Anchor } from "../../field/movement/anchor.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { facingAt, meanPosition, positionAt, recordAt, rowOf } from "../../field/units/unit-table.ts";
import type { Member } from "../../model/member.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";
import { isOfParty } from "./enlistment.ts";
import { staysBack } from "./stay-backs.ts";
import type { Strength, TroopExtents } from "./targets.ts";

export type ArmyDeps = Needs<"field" | "squads" | "spawner">;

/** Those of one squad who count in its formation. */
export type Contingent = {
  /** Null for one who stands alone. */
  squad: string | null;
  rows: number[];
  /** Its squad's. The members' own will not do, since those of a circle face every way. */
  facing: Vec;
  /** How many of them are the army's own, and of no player's party. */
  soldiers: number;
  /** Whether it is still marching up to the army. */
  isComingUp: boolean;
};

/** Those of one formation who are on the field, by squad. */
export type FormationOnField = Strength & { troops: Contingent[] };

const byFormation = <Value>(make: () => Value): Value[] => Array.from({ length: FORMATIONS_PER_SIDE }, make);

/** A side's own squads, spawned or not: those that hold more than players' parties, and that no player owns. */
export function armySquads({ field, spawner, squads }: ArmyDeps, side: string): Anchor[] {
  const coming = new Set<string | null>();
  for (const { squad, record } of spawner.queue.entries) if (!isOfParty(record)) coming.add(squad);
  return [...field.anchors.values()].filter(
    ({ id, side: its, rows }) =>
      its === side &&
      squads.get(id)?.context.owner === null &&
      (coming.has(id) || rows.some((row) => !isOfParty(recordAt(field, row)))),
  );
}

// Reading 10,000 records is most of the work. A list of members never changes, and nobody gains a rank in an unowned one.
const plainLists = new WeakSet<readonly Member[]>();

/** Whether a squad holds no lord and nobody of a party. */
function hasNoRanks({ field }: ArmyDeps, members: readonly Member[], rows: readonly number[]): boolean {
  if (plainLists.has(members)) return true;
  const isPlain = rows.every(
    (row) => recordAt(field, row).rank === null && recordAt(field, row).peer === null,
  );
  if (isPlain) plainLists.add(members);
  return isPlain;
}

/** Whether the mode itself has sent a squad marching up to the army, as it does a wave. */
const isComingUp = ({ squads }: ArmyDeps, squad: string): boolean =>
  squads.of(squad).context.orders.current?.source === "ai" && squads.controlOf(squad) !== "delegated";

const noFormations = (): FormationOnField[] => byFormation(() => ({ count: 0, hasLord: false, troops: [] }));

/** A side's formations as they stand. Of those in a party, only the ones whom `counts` accepts are in them. */
export function formationsOnField(
  deps: ArmyDeps,
  side: string,
  counts: (record: UnitRecord) => boolean,
): FormationOnField[] {
  const bodies = noFormations();
  for (const anchor of deps.field.anchors.values()) {
    if (anchor.side !== side) continue;
    const { formation, members, owner } = deps.squads.of(anchor.id).context;
    const body = bodies[formation];
    const isPlain = owner === null && hasNoRanks(deps, members, anchor.rows);
    let soldiers = 0;
    const rows = anchor.rows.filter((row) => {
      const record = isPlain ? undefined : recordAt(deps.field, row);
      if (record && isOfParty(record)) return counts(record) && !staysBack(deps.squads, record);
      soldiers++;
      body.hasLord ||= record?.rank === "lord";
      return true;
    });
    if (rows.length === 0) continue;
    body.count += rows.length;
    body.troops.push({
      squad: anchor.id,
      rows,
      soldiers,
      facing: facingOf(anchor),
      isComingUp: isComingUp(deps, anchor.id),
    });
  }
  return bodies;
}

/** The lord, or else one other of the army, who stands with no squad, as a formation of one. */
export function loneAllyOnField({ field }: ArmyDeps, side: string): FormationOnField[] {
  const bodies = noFormations();
  const lone = field.records.flatMap((record) =>
    record?.side === side && record.squad === null && !isOfParty(record) ? [record] : [],
  );
  const ally = lone.find(({ rank }) => rank === "lord") ?? lone.at(0);
  if (!ally) return bodies;
  const row = rowOf(field, ally.id);
  const troops = [{ squad: null, rows: [row], soldiers: 1, facing: facingAt(field, row), isComingUp: false }];
  return bodies.with(ally.formation, { count: 1, hasLord: ally.rank === "lord", troops });
}

/** The same formations once those of the army who are due by the tick `until` have spawned. */
export function expectedOf(
  { spawner }: ArmyDeps,
  side: string,
  bodies: readonly Strength[],
  until: number,
): Strength[] {
  const strengths = bodies.map(({ count, hasLord }) => ({ count, hasLord }));
  for (const { record, due } of spawner.queue.entries) {
    if (due > until) break;
    if (record.side !== side || isOfParty(record)) continue;
    strengths[record.formation].count++;
    strengths[record.formation].hasLord ||= record.rank === "lord";
  }
  return strengths;
}

/** The mean of a body's positions, and the position that is furthest along `facing`. */
export function extentsOf(field: Field, rows: readonly number[], facing: Vec): TroopExtents {
  const { x, y } = field.units;
  let [foremost] = rows;
  for (const row of rows)
    if ((x[row] - x[foremost]) * facing.x + (y[row] - y[foremost]) * facing.y > 0) foremost = row;
  return { centre: meanPosition(field, rows), foremost: positionAt(field, foremost), facing };
}
