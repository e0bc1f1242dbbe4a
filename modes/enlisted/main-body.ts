import type { Field } from "../../field/field.ts";
import type { Vec } from "../../model/vec.ts";
import type { Contingent } from "./army.ts";
import { withoutStrays } from "./strays.ts";
import { commonFacing } from "./targets.ts";

/** The widest gaps, in metres, between squads of one body: side by side, and one behind the other. */
const GAP_ACROSS = 30;
const GAP_ALONG = 20;

/** The way that most of some troops face. */
export const facingOfAll = (troops: readonly Contingent[]): Vec =>
  commonFacing(troops.map(({ facing: { x, y }, rows: { length } }) => ({ x: x * length, y: y * length })));

type Span = { left: number; right: number; rear: number; front: number };

function spanOf({ units: { x, y } }: Field, rows: readonly number[], facing: Vec): Span {
  const span = { left: Infinity, right: -Infinity, rear: Infinity, front: -Infinity };
  for (const row of rows) {
    const across = x[row] * facing.y - y[row] * facing.x;
    const along = x[row] * facing.x + y[row] * facing.y;
    span.left = Math.min(span.left, across);
    span.right = Math.max(span.right, across);
    span.rear = Math.min(span.rear, along);
    span.front = Math.max(span.front, along);
  }
  return span;
}

const areClose = (a: Span, b: Span): boolean =>
  Math.max(a.left - b.right, b.left - a.right) <= GAP_ACROSS &&
  Math.max(a.rear - b.front, b.rear - a.front) <= GAP_ALONG;

/** Sorts squads into groups, each of which is joined by small gaps. */
function groupsOf(field: Field, troops: readonly Contingent[]): Contingent[][] {
  const facing = facingOfAll(troops);
  const left = new Set(troops.map((squad) => ({ squad, span: spanOf(field, squad.rows, facing) })));
  const groups: Contingent[][] = [];
  for (const first of left) {
    left.delete(first);
    const group = [first];
    for (const { span } of group)
      for (const other of left) if (areClose(span, other.span) && left.delete(other)) group.push(other);
    groups.push(group.map(({ squad }) => squad));
  }
  return groups;
}

/**
 * The main body of a formation: of the groups that stand together, the one with most of the army's soldiers. Parties
 * count only where they stand with it, and squads that are coming up only if there is nobody else. Strays never do.
 */
export function mainBody(field: Field, troops: readonly Contingent[]): Contingent[] {
  const arrived = troops.filter(({ isComingUp }) => !isComingUp);
  const parts = (arrived.length > 0 ? arrived : troops).flatMap((squad) => withoutStrays(field, squad));
  const sizes = groupsOf(field, parts).map((group) => ({
    group,
    soldiers: group.reduce((sum, { soldiers }) => sum + soldiers, 0),
    units: group.reduce((sum, { rows }) => sum + rows.length, 0),
  }));
  return sizes.sort((a, b) => b.soldiers - a.soldiers || b.units - a.units)[0].group;
}
