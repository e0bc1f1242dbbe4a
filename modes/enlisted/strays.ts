import type { Field } from "../../field/field.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import type { Vec } from "../../model/vec.ts";
import type { Contingent } from "./army.ts";
import { isOfParty } from "./enlistment.ts";

/** Metres of empty ground, across the front or in depth, that divide a squad. */
const GAP = 4;

/** Divides some units wherever a gap lies between them along an axis. */
function divide({ units: { x, y } }: Field, rows: number[], axis: Vec): number[][] {
  const along = (row: number): number => x[row] * axis.x + y[row] * axis.y;
  const sorted = new Float64Array(rows.map(along)).sort();
  const starts = sorted.filter((at, index) => index > 0 && at - sorted[index - 1] > GAP);
  if (starts.length === 0) return [rows];
  const parts = Array.from({ length: starts.length + 1 }, (): number[] => []);
  for (const row of rows) parts[1 + starts.findLastIndex((start) => start <= along(row))].push(row);
  return parts;
}

/** The parts of a squad that stand together. One that is less than half as strong as the strongest has strayed. */
export function withoutStrays(field: Field, squad: Contingent): Contingent[] {
  const { facing } = squad;
  const soldiersIn = (rows: number[]): number =>
    squad.soldiers === squad.rows.length
      ? rows.length
      : rows.filter((row) => !isOfParty(recordAt(field, row))).length;
  const parts = divide(field, squad.rows, facing)
    .flatMap((rows) => divide(field, rows, { x: facing.y, y: -facing.x }))
    .map((rows) => ({ ...squad, rows, soldiers: soldiersIn(rows) }));
  const strength = ({ soldiers, rows }: Contingent): number => (squad.soldiers > 0 ? soldiers : rows.length);
  const most = Math.max(...parts.map(strength));
  return parts.filter((part) => 2 * strength(part) >= most);
}
