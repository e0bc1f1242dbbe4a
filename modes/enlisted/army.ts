import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { meanPosition, positionAt, recordAt } from "../../field/units/unit-table.ts";
import type { Member } from "../../model/member.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";
import { isOfParty } from "./enlistment.ts";
import { staysBack } from "./stay-backs.ts";
import type { Strength, TroopExtents } from "./targets.ts";

export type ArmyDeps = Needs<"field" | "squads" | "spawner">;

/** Those of one formation who are on the field. */
export type FormationOnField = Strength & {
  rows: number[];
  /** Each squad's facing, times its numbers. Its members' own will not do, since those of a circle face every way. */
  facings: Vec[];
};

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

// Reading 10,000 records is most of the work. A list of members never changes, and nobody gains a rank.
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

/** A side's formations as they stand. Of those in a party, only the ones whom `counts` accepts are in them. */
export function formationsOnField(
  deps: ArmyDeps,
  side: string,
  counts: (record: UnitRecord) => boolean,
): FormationOnField[] {
  const bodies = byFormation((): FormationOnField => ({ count: 0, hasLord: false, rows: [], facings: [] }));
  for (const anchor of deps.field.anchors.values()) {
    if (anchor.side !== side) continue;
    const { formation, members } = deps.squads.of(anchor.id).context;
    const body = bodies[formation];
    const before = body.count;
    const isPlain = hasNoRanks(deps, members, anchor.rows);
    for (const row of anchor.rows) {
      const record = isPlain ? undefined : recordAt(deps.field, row);
      if (record && isOfParty(record) && (!counts(record) || staysBack(deps.squads, record))) continue;
      body.rows.push(row);
      body.count++;
      body.hasLord ||= record?.rank === "lord";
    }
    const count = body.count - before;
    if (count > 0) body.facings.push({ x: anchor.facingX * count, y: anchor.facingY * count });
  }
  return bodies;
}

/** The same formations once the army has spawned. */
export function expectedOf({ spawner }: ArmyDeps, side: string, bodies: readonly Strength[]): Strength[] {
  const strengths = bodies.map(({ count, hasLord }) => ({ count, hasLord }));
  for (const { record } of spawner.queue.entries) {
    if (record.side !== side || isOfParty(record)) continue;
    strengths[record.formation].count++;
    strengths[record.formation].hasLord ||= record.rank === "lord";
  }
  return strengths;
}

/** The mean of a body's positions, and the position that is furthest along `facing`. */
export function extentsOf(field: Field, { rows }: FormationOnField, facing: Vec): TroopExtents {
  const { x, y } = field.units;
  let [foremost] = rows;
  for (const row of rows)
    if ((x[row] - x[foremost]) * facing.x + (y[row] - y[foremost]) * facing.y > 0) foremost = row;
  return { centre: meanPosition(field, rows), foremost: positionAt(field, foremost), facing };
}
