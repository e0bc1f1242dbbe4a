import { withoutZ } from "../model/axes.ts";
import { InputError } from "../model/input-error.ts";
import type { Vec } from "../model/vec.ts";
import { emptyCosts, leastCost, slotOfEach } from "./least-cost.ts";
import { guessPrices, setPoints } from "./point-costs.ts";

/** Metres within which a unit stands on a slot, for breaking ties. */
const ON_SLOT = 1e-6;
/** Metres past which products of coordinates could overflow. */
const OVERFLOW_LIMIT = 1e50;

/** Kept between calls, and grown as needed. */
let costs = emptyCosts(0, 0);

/** The largest coordinate among points that are checked on the way. */
function farthest(points: readonly Vec[], name: string): number {
  if (!Array.isArray(points)) throw new InputError(`assignSlots: ${name} must be an array of { x, y }.`);
  let far = 0;
  for (let index = 0; index < points.length; index++) {
    const point: Vec | undefined = points[index];
    if (!point || !Number.isFinite(point.x) || !Number.isFinite(point.y))
      throw new InputError(
        `assignSlots: ${name}[${index}] must be a point whose x and y are finite numbers.`,
      );
    if ("z" in point) withoutZ(point, `assignSlots: ${name}[${index}]`);
    far = Math.max(far, Math.abs(point.x), Math.abs(point.y));
  }
  return far;
}

/** Gives each row a discount, just above rounding error, on the column at its own spot. */
function favourStanding(rows: readonly Vec[], columns: readonly Vec[], far: number): void {
  const { favourite, columnPoints } = costs;
  let radius = 0;
  for (let at = 0; at < 2 * columns.length; at++) radius = Math.max(radius, Math.abs(columnPoints[at]));
  costs.discount = radius * (100 * radius + far) * 1e-14;
  const centreX = columns[0].x - columnPoints[0];
  const centreY = columns[0].y - columnPoints[1];
  let column = 0;
  for (let row = 0; row < rows.length; row++) {
    favourite[row] = -1;
    const x = rows[row].x - centreX;
    const y = rows[row].y - centreY;
    if (Math.max(Math.abs(x), Math.abs(y)) > radius + ON_SLOT) continue;
    // Going on from the last match is quick for a squad in order, and shares out slots that coincide.
    for (let tried = 0; tried < columns.length && favourite[row] < 0; tried++) {
      if (Math.abs(columnPoints[2 * column] - x) + Math.abs(columnPoints[2 * column + 1] - y) <= ON_SLOT)
        favourite[row] = column;
      if (++column === columns.length) column = 0;
    }
  }
}

/** For each unit, the index of its slot (-1 where slots ran out), with the least sum of squared distances. */
export function assignSlots(units: readonly Vec[], slots: readonly Vec[]): number[] {
  const far = Math.max(farthest(units, "units"), farthest(slots, "slots"));
  if (far > OVERFLOW_LIMIT) {
    const shrink = ({ x, y }: Vec): Vec => ({ x: x / far, y: y / far });
    return assignSlots(units.map(shrink), slots.map(shrink));
  }
  const rows = units.length <= slots.length ? units : slots;
  const columns = units.length <= slots.length ? slots : units;
  if (rows.length === 0) return units.map(() => -1);

  if (costs.price.length < columns.length) costs = emptyCosts(columns.length, columns.length);
  setPoints(costs, rows, columns);
  favourStanding(rows, columns, far);
  // The guess spreads the rows over all the columns, which misleads where many will stay empty.
  const guess = columns.length < 1.5 * rows.length ? guessPrices(costs) : null;
  return slotOfEach(units.length, slots.length, leastCost(costs, guess));
}
