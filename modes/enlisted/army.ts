import type { World } from "../../actors/world.ts";
import type { Anchor } from "../../field/anchor.ts";
import { recordAt, type UnitRecord } from "../../field/roll.ts";
import { FORMATIONS_PER_SIDE } from "../../model/troops.ts";
import type { Vec } from "../../model/vec.ts";
import type { Strength } from "../../rules/placement.ts";
import { isOfParty } from "./enlistment.ts";
import { staysBack } from "./stay-backs.ts";

/** Those of one formation who are on the field. */
export type Body = Strength & {
  rows: number[];
  /** Each squad's facing, times its numbers. Its members' own will not do, since those of a circle face every way. */
  facings: Vec[];
};

const byFormation = <Value>(make: () => Value): Value[] => Array.from({ length: FORMATIONS_PER_SIDE }, make);

/** A side's own squads, spawned or not: those that hold more than players' parties, and that no player owns. */
export function armySquads({ field, spawns, squads }: World, side: string): Anchor[] {
  const coming = new Set<string | null>();
  for (const { squad, record } of spawns.entries) if (!isOfParty(record)) coming.add(squad);
  return [...field.anchors.values()].filter(
    ({ id, side: its, rows }) =>
      its === side &&
      squads.get(id)?.context.owner === null &&
      (coming.has(id) || rows.some((row) => !isOfParty(recordAt(field, row)))),
  );
}

/** A side's formations as they stand. Of those in a party, only the ones whom `counts` accepts are in them. */
export function bodiesOf(world: World, side: string, counts: (record: UnitRecord) => boolean): Body[] {
  const bodies = byFormation((): Body => ({ count: 0, hasLord: false, rows: [], facings: [] }));
  for (const anchor of world.field.anchors.values()) {
    if (anchor.side !== side) continue;
    let body: Body | undefined;
    let count = 0;
    for (const row of anchor.rows) {
      const record = recordAt(world.field, row);
      if (isOfParty(record) && (!counts(record) || staysBack(world, record))) continue;
      body = bodies[record.formation];
      body.rows.push(row);
      tally(bodies, record);
      count++;
    }
    body?.facings.push({ x: anchor.facingX * count, y: anchor.facingY * count });
  }
  return bodies;
}

/** The same formations once the army has spawned. */
export function expectedOf({ spawns }: World, side: string, bodies: readonly Body[]): Strength[] {
  const strengths = bodies.map(({ count, hasLord }) => ({ count, hasLord }));
  for (const { record } of spawns.entries)
    if (record.side === side && !isOfParty(record)) tally(strengths, record);
  return strengths;
}

function tally(strengths: Strength[], { formation, rank }: UnitRecord): void {
  strengths[formation].count++;
  strengths[formation].hasLord ||= rank === "lord";
}
