import type { Positions } from "../../model/driver.ts";
import { invalid, type Refusal } from "../../model/result.ts";
import { normalise } from "../../model/values.ts";
import type { Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { wake } from "../movement/sleep.ts";
import { anchorAt } from "./unit-table.ts";

/** Takes a facing from the host. It stands until the next report, but the built-in walker turns its own units on from it. */
export function reportFacing(field: Field, row: number, facing: Vec | undefined): void {
  if (!facing) return void field.reportedFacings.delete(row);
  const anchor = anchorAt(field, row);
  if (!(anchor?.walks ?? field.settings.movement === "builtin"))
    return void field.reportedFacings.set(row, facing);
  field.units.facingX[row] = facing.x;
  field.units.facingY[row] = facing.y;
  if (anchor) wake(field, anchor);
}

/** The same for many units. Where there are none, or one is zero, a unit has its intent's facing again. */
export function reportFacings(field: Field, { x, rows, facingX, facingY }: Positions): void {
  if (!facingX && field.reportedFacings.size === 0) return;
  for (let index = 0; index < x.length; index++) {
    const row = rows ? rows[index] : index;
    const given = { x: (facingX?.[index] ?? 0) + 0, y: (facingY?.[index] ?? 0) + 0 };
    if (field.records[row])
      reportFacing(field, row, given.x === 0 && given.y === 0 ? undefined : normalise(given));
  }
}

export function refuseFacings({ x, facingX, facingY }: Positions): Refusal | undefined {
  if (!facingX && !facingY) return undefined;
  const fits = (numbers: ArrayLike<number> | undefined): boolean =>
    numbers?.length === x.length && Array.prototype.every.call(numbers, Number.isFinite);
  if (!fits(facingX) || !fits(facingY))
    return invalid(`facingX and facingY must each have ${x.length} finite numbers, as x has`);
}
