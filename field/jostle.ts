import { MOST_CLOSE } from "./contacts.ts";
import type { Field } from "./field.ts";
import { Stalled } from "./progress.ts";
import { anchorAt } from "./roll.ts";
import { Touching, type Units } from "./units.ts";

/** The share of an overlap that is pushed out in one step. Stiffer contacts jam. */
const SOFTNESS = 0.7;

/** The share of their two radii that a walker keeps from one who stands, so that it can pass between ranks. */
const PAST_A_STANDER = 0.75;

/** The same past one who walks, when either has turned sideways to squeeze through. */
const SLIM = 0.66;

/** Metres between centres that let a slim unit through a shield wall. */
const SLIM_GAP_PAST_A_STANDER = 0.42;

/** Metres between centres that no step may cut into, however hard a crowd presses. */
export const LEAST_GAP = 0.34;

/** Metres of overlap at which a unit stops pressing, and which two who stand will put up with. */
const FULL_BRAKE = 0.12;
const TOLERATED = 0.06;

/** Above 1, a unit is stopped by another who is only partly in its way, which keeps a queue from being crushed. */
const BRAKING = 1.3;

/** A unit steps to its right unless the other is further to its right than this sine, so that head-on crowds form lanes. */
const RIGHT_HAND_BIAS = 0.35;

/** Works out how every pair that would overlap after its steps push, slow and sidestep each other. */
export function jostle(field: Field): void {
  const { x, y, stepX, stepY, radius } = field.units;
  const { pairs, count } = field.contacts;
  for (let pair = 0; pair < count; pair += 2) {
    const a = pairs[pair];
    const b = pairs[pair + 1];
    const dx = x[b] + stepX[b] - x[a] - stepX[a];
    const dy = y[b] + stepY[b] - y[a] - stepY[a];
    const radii = radius[a] + radius[b];
    if (dx * dx + dy * dy < radii * radii - 1e-6) meet(field, a, b);
  }
}

function meet(field: Field, a: number, b: number): void {
  const { x, y, stepX, stepY, radius, shouldMove, stalled, speedLimit } = field.units;
  let dx = x[b] + stepX[b] - x[a] - stepX[a];
  let dy = y[b] + stepY[b] - y[a] - stepY[a];
  const gap = Math.sqrt(dx * dx + dy * dy);
  const movers = shouldMove[a] + shouldMove[b];
  const stall = Math.max(stalled[a], stalled[b]);
  let kept = radius[a] + radius[b];
  if (movers === 1) kept = stall >= Stalled.slim ? SLIM_GAP_PAST_A_STANDER : kept * PAST_A_STANDER;
  // Those who go the same way queue for a while before they squeeze.
  else if (movers === 2 && stall >= (goTogether(field.units, a, b) ? Stalled.givesWay : Stalled.slim))
    kept *= SLIM;
  if (gap < LEAST_GAP + 2 * (speedLimit[a] + speedLimit[b]) * field.seconds) {
    if (shouldMove[a]) noteClose(field, a, b);
    if (shouldMove[b]) noteClose(field, b, a);
  }
  const overlap = kept - gap;
  if (overlap <= (movers === 0 ? TOLERATED : 0)) return;
  let size = gap;
  if (gap < 1e-6) {
    // Two on one point part along a direction that depends on their rows alone.
    dx = ((a * 7 + b * 13) % 16) - 7.5;
    dy = ((a * 11 + b * 5) % 17) - 8.5;
    size = Math.sqrt(dx * dx + dy * dy);
  }
  const push = (SOFTNESS * overlap) / (movers === 1 ? 1 : 2);
  // One who stands gives no ground to one who walks, so a squad is never disturbed by another's orders.
  if (shouldMove[a] || (movers === 0 && canBeShoved(field, a)))
    yieldTo(field, a, b, dx / size, dy / size, overlap, push);
  if (shouldMove[b] || (movers === 0 && canBeShoved(field, b)))
    yieldTo(field, b, a, -dx / size, -dy / size, overlap, push);
}

function goTogether({ stepX, stepY }: Units, a: number, b: number): boolean {
  const along = stepX[a] * stepX[b] + stepY[a] * stepY[b];
  return along > 0.25 * (stepX[a] * stepX[a] + stepY[a] * stepY[a]);
}

function touch({ units, contacts }: Field, row: number, other: number): void {
  if (units.touching[row] === 0)
    contacts.pushX[row] =
      contacts.pushY[row] =
      contacts.brake[row] =
      contacts.closeCount[row] =
      units.blockedBy[row] =
        0;
  units.touching[row] |= units.shouldMove[other] ? Touching.mover : Touching.stander;
}

function noteClose(field: Field, row: number, other: number): void {
  const { close, closeCount } = field.contacts;
  touch(field, row, other);
  if (closeCount[row] < MOST_CLOSE) close[MOST_CLOSE * row + closeCount[row]++] = other;
}

function canBeShoved(field: Field, row: number): boolean {
  const anchor = anchorAt(field, row);
  return anchor !== undefined && anchor.walks && field.awake.has(anchor);
}

/** Adds to a unit's push and brake for another that lies along the unit vector (towardX, towardY). */
function yieldTo(
  field: Field,
  row: number,
  other: number,
  towardX: number,
  towardY: number,
  overlap: number,
  push: number,
): void {
  const { stepX, stepY } = field.units;
  const { pushX, pushY, brake } = field.contacts;
  touch(field, row, other);
  pushX[row] -= towardX * push;
  pushY[row] -= towardY * push;

  const pressing = stepX[row] * towardX + stepY[row] * towardY;
  if (pressing <= 1e-9) return;
  if (!field.units.shouldMove[other]) field.units.blockedBy[row] = other + 1;
  const step = Math.sqrt(stepX[row] * stepX[row] + stepY[row] * stepY[row]);
  const firmness = Math.min(1, overlap / FULL_BRAKE);
  brake[row] = Math.max(brake[row], firmness * Math.min(1, (BRAKING * pressing) / step));

  if (goTogether(field.units, row, other)) return;
  const toItsRight = (towardX * stepY[row] - towardY * stepX[row]) / step;
  const sidestep = (toItsRight < RIGHT_HAND_BIAS ? pressing : -pressing) * Math.min(1, 3 * firmness);
  pushX[row] += towardY * sidestep;
  pushY[row] -= towardX * sidestep;
}
