import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { Stalled } from "../movement/progress.ts";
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

/** Metres between bodies within which one who stands is still in the way. */
const IN_THE_WAY = 0.5;

/** Whether a unit has tried and failed to get round one who still stands between it and its foe. */
export function waitsBehindAnother({ units, records }: Field, row: number, foe: number): boolean {
  const { x, y, radius } = units;
  const other = units.blockedBy[row] - 1;
  if (other < 0 || other === foe || !records[other] || units.walking[other]) return false;
  if (units.shouldMove[row] && units.stalled[row] < Stalled.givesWay) return false;
  const [dx, dy] = [x[other] - x[row], y[other] - y[row]];
  const isAhead = dx * (x[foe] - x[row]) + dy * (y[foe] - y[row]) > 0;
  return isAhead && length(dx, dy) < radius[row] + radius[other] + IN_THE_WAY;
}

/** Sends a unit that is fighting back to its slot. Returns whether it was. Its anchor is yet to be woken. */
export function stopFighting({ units: { override } }: Field, row: number): boolean {
  if (override[row] !== MoveOverride.fighting) return false;
  override[row] = MoveOverride.none;
  return true;
}
