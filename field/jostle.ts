import type { Field } from "./field.ts";
import { Stalled } from "./progress.ts";
import { anchorAt } from "./roll.ts";
import { Touching } from "./units.ts";

/** The share of an overlap that is pushed out in one step. Stiffer contacts jam. */
const SOFTNESS = 0.7;

/** The share of their two radii that a walker keeps from one who stands, so that it can pass between ranks. */
const PAST_A_STANDER = 0.75;

/** Metres kept between centres when either has turned sideways to squeeze through. */
const SLIM_GAP = 0.5;
const SLIM_GAP_PAST_A_STANDER = 0.42;

/** Metres of overlap at which a unit stops pressing, and which two who stand will put up with. */
const FULL_BRAKE = 0.12;
const TOLERATED = 0.06;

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
  const { x, y, stepX, stepY, radius, shouldMove, stalled } = field.units;
  let dx = x[b] + stepX[b] - x[a] - stepX[a];
  let dy = y[b] + stepY[b] - y[a] - stepY[a];
  const gap = Math.sqrt(dx * dx + dy * dy);
  const movers = shouldMove[a] + shouldMove[b];
  const slim = stalled[a] >= Stalled.slim || stalled[b] >= Stalled.slim;
  let kept = radius[a] + radius[b];
  if (movers === 2 && slim) kept = SLIM_GAP;
  else if (movers === 1) kept = slim ? SLIM_GAP_PAST_A_STANDER : kept * PAST_A_STANDER;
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

function canBeShoved(field: Field, row: number): boolean {
  const anchor = anchorAt(field, row);
  return anchor !== undefined && anchor.walks && field.awake.has(anchor);
}

/** Adds to a unit's push and brake for another that lies along the unit vector (towardX, towardY). */
function yieldTo(
  { units, contacts }: Field,
  row: number,
  other: number,
  towardX: number,
  towardY: number,
  overlap: number,
  push: number,
): void {
  const { stepX, stepY, touching, shouldMove } = units;
  const { pushX, pushY, brake } = contacts;
  if (touching[row] === 0) pushX[row] = pushY[row] = brake[row] = 0;
  touching[row] |= shouldMove[other] ? Touching.mover : Touching.stander;
  pushX[row] -= towardX * push;
  pushY[row] -= towardY * push;

  const pressing = stepX[row] * towardX + stepY[row] * towardY;
  if (pressing <= 1e-9) return;
  const step = Math.sqrt(stepX[row] * stepX[row] + stepY[row] * stepY[row]);
  const firmness = Math.min(1, overlap / FULL_BRAKE);
  brake[row] = Math.max(brake[row], (firmness * pressing) / step);

  const together = stepX[row] * stepX[other] + stepY[row] * stepY[other] > 0.25 * step * step;
  if (together) return;
  const toItsRight = (towardX * stepY[row] - towardY * stepX[row]) / step;
  const sidestep = (toItsRight < RIGHT_HAND_BIAS ? pressing : -pressing) * Math.min(1, 3 * firmness);
  pushX[row] += towardY * sidestep;
  pushY[row] -= towardX * sidestep;
}
