import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "./columns.ts";
import { clearDetour } from "./unit-table.ts";

/** Takes a unit off its slot to fight: it turns to face another, and walks `stride` metres toward it. */
export function closeWith(field: Field, row: number, foe: number, stride: number): void {
  const { x, y, override, goalX, goalY, lookX, lookY } = field.units;
  if (override[row] !== MoveOverride.fighting) clearDetour(field, row);
  override[row] = MoveOverride.fighting;
  const gap = length(x[foe] - x[row], y[foe] - y[row]);
  if (gap > 1e-6) {
    lookX[row] = (x[foe] - x[row]) / gap;
    lookY[row] = (y[foe] - y[row]) / gap;
  }
  goalX[row] = x[row] + lookX[row] * stride;
  goalY[row] = y[row] + lookY[row] * stride;
}

/** Sends a unit that is fighting back to its slot. Returns whether it was. Its anchor is yet to be woken. */
export function stopFighting({ units: { override } }: Field, row: number): boolean {
  if (override[row] !== MoveOverride.fighting) return false;
  override[row] = MoveOverride.none;
  return true;
}
