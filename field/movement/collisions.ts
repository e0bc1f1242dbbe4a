import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { Touching } from "../units/columns.ts";
import { anchorAt } from "../units/unit-table.ts";
import { LONGEST_SHOVING, Stalled } from "./progress.ts";

/** The share of an overlap that is pushed out in one step. Stiffer contacts jam. */
const SOFTNESS = 0.7;

/** The share of their two radii that a walker keeps from one who stands or comes the other way, so that it can pass between files. */
const PASSING_SHARE = 0.75;

/** The same past one who walks, when either has turned sideways to squeeze through. */
const SQUEEZING_SHARE = 0.66;

/** Metres between centres that let a squeezing unit through a shield wall. */
const SQUEEZING_GAP = 0.42;

/** Metres between centres that no step may cut into, however hard a crowd presses. */
export const LEAST_GAP = 0.34;

/** Metres of overlap at which a unit stops pressing, and which two who stand accept. */
const FULL_BRAKE = 0.12;
const TOLERATED = 0.06;

/** Above 1, a unit is stopped by another who is only partly in its way, which keeps a queue from being crushed. */
const BRAKING = 1.3;

/** The share of a sidestep taken behind one who goes the same way: enough to pass the slow, too little to spoil a queue. */
const OVERTAKING = 0.25;

/** A unit steps to its right unless the other is further to its right than this sine, so that head-on crowds form lanes. */
const RIGHT_HAND_BIAS = 0.35;

/** The current pair. It lives here because numbers passed between functions that are not inlined are allocated. */
const contact = { towardX: 0.5, towardY: 0.5, overlap: 0.5, push: 0.5, isClose: false, together: false };

/** Works out how every pair that would overlap after its steps push, slow and sidestep each other. */
export function resolveCollisions(field: Field): void {
  const { x, y, stepX, stepY, radius, shouldMove, stalled, speedLimit } = field.units;
  const { pairs, count, close } = field.contacts;
  if (close.length > 0) close.length = 0;
  for (let pair = 0; pair < count; pair += 2) {
    const a = pairs[pair];
    const b = pairs[pair + 1];
    const dx = x[b] + stepX[b] - x[a] - stepX[a];
    const dy = y[b] + stepY[b] - y[a] - stepY[a];
    const radii = radius[a] + radius[b];
    const squared = dx * dx + dy * dy;
    if (squared >= radii * radii - 1e-6) continue;

    const gap = Math.sqrt(squared);
    const movers = shouldMove[a] + shouldMove[b];
    if (movers === 0 && gap >= radii - TOLERATED - 0.01) continue;
    const stall = Math.max(stalled[a], stalled[b]);
    const together = stepX[a] * stepX[b] + stepY[a] * stepY[b] > 1e-9;
    let kept = radii;
    if (movers === 0) kept -= TOLERATED;
    else if (movers === 1) kept = stall >= Stalled.squeezes ? SQUEEZING_GAP : radii * PASSING_SHARE;
    // Those who go the same way queue. If they squeezed too, they would fill a gate that others must pass.
    else if (!together) kept *= stall >= Stalled.squeezes ? SQUEEZING_SHARE : PASSING_SHARE;
    const nowX = x[b] - x[a];
    const nowY = y[b] - y[a];
    const within = LEAST_GAP + (speedLimit[a] + speedLimit[b]) * field.seconds;
    contact.isClose = nowX * nowX + nowY * nowY < within * within;
    if (gap >= kept && !contact.isClose) continue;

    contact.overlap = Math.max(0, kept - gap);
    contact.push = SOFTNESS * contact.overlap * (movers === 1 ? 1 : 0.5);
    contact.together = together;
    if (gap < 1e-6) pickDirection(a, b);
    else {
      contact.towardX = dx / gap;
      contact.towardY = dy / gap;
    }
    // One who stands gives no ground to one who walks, so a squad is never disturbed by another's orders.
    const shoving = movers === 0;
    if (shouldMove[a] || (shoving && canBeShoved(field, a))) yieldTo(field, a, b, 1);
    if (shouldMove[b] || (shoving && canBeShoved(field, b))) yieldTo(field, b, a, -1);
  }
}

/** Two on one point separate along a direction that depends on their rows alone. */
function pickDirection(a: number, b: number): void {
  const dx = ((a * 7 + b * 13) % 16) - 7.5;
  const dy = ((a * 11 + b * 5) % 17) - 8.5;
  contact.towardX = dx / length(dx, dy);
  contact.towardY = dy / length(dx, dy);
}

function canBeShoved(field: Field, row: number): boolean {
  const anchor = anchorAt(field, row);
  return (
    anchor !== undefined && anchor.walks && anchor.shovedFor < LONGEST_SHOVING && field.awake.has(anchor)
  );
}

/** Adds the current contact to a unit's push and brake. `sign` is 1 for the first of the pair, -1 for the second. */
function yieldTo({ units, contacts }: Field, row: number, other: number, sign: number): void {
  const { touching } = units;
  const { pushX, pushY, brake, sidestep, close, firstClose } = contacts;
  const stands = units.shouldMove[other] === 0;
  if (touching[row] === 0) {
    pushX[row] = pushY[row] = brake[row] = sidestep[row] = units.blockedBy[row] = 0;
    firstClose[row] = -1;
  }
  touching[row] |= stands ? Touching.stander : Touching.mover;
  if (contact.isClose) firstClose[row] = close.push(other, firstClose[row]) - 2;

  const towardX = contact.towardX * sign;
  const towardY = contact.towardY * sign;
  const stepX = units.stepX[row];
  const stepY = units.stepY[row];
  const pressing = stepX * towardX + stepY * towardY;
  pushX[row] -= towardX * contact.push;
  pushY[row] -= towardY * contact.push;
  // One who stands beside it can wedge it against a wall.
  if (stands && (pressing > 0 || units.blockedBy[row] === 0)) units.blockedBy[row] = other + 1;
  if (pressing <= 1e-9) return;

  const step = Math.sqrt(stepX * stepX + stepY * stepY);
  const firmness = Math.min(1, contact.overlap / FULL_BRAKE);
  brake[row] = Math.max(brake[row], firmness * Math.min(1, (BRAKING * pressing) / step));
  // Only the one who is most in the way is stepped round: sidesteps that add up crush a crowd.
  const aside = (pressing / step) * Math.min(1, 3 * firmness) * (contact.together ? OVERTAKING : 1);
  if (aside <= Math.abs(sidestep[row])) return;
  sidestep[row] = towardX * stepY - towardY * stepX > RIGHT_HAND_BIAS * step ? -aside : aside;
}
