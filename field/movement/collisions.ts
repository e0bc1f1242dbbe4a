import { HAND } from "../../model/axes.ts";
import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride, Touching } from "../units/columns.ts";
import type { UnitRecord } from "../units/record.ts";
import { anchorAt, recordAt } from "../units/unit-table.ts";
import { Overlap } from "./overlap.ts";
import { LONGEST_SHOVING, Stalled } from "./progress.ts";

/** Seconds. Two close on each other no faster than would bring them together in this time, and part as gently. */
export const WARNING = 0.14;

/** Metres a second: the most at which one is carried back by an ally, and at which two who overlap are moved apart. */
const MOST_CARRIED = 0.5;
const PARTING = 0.45;

/** The share of a sidestep taken behind one who goes the same way: enough to pass the slow, too little to spoil a queue. */
const OVERTAKING = 0.25;

/** The share taken before one who is no ally: enough to get round one alone, too little to go to and fro along a rank. */
const PAST_A_STRANGER = 0.45;

/** A unit steps to its right unless the other is further to its right than this sine, so that head-on crowds form lanes. */
const RIGHT_HAND_BIAS = 0.35;

/** The current pair. It lives here because numbers passed between functions that are not inlined are allocated. */
const contact = {
  towardX: 0.5,
  towardY: 0.5,
  gap: 0.5,
  staysClear: false,
  together: false,
  areAllies: false,
  hand: 1,
};

/** Changes the strides of every pair that is about to touch, one pair after another, and notes who is in whose way. */
export function resolveCollisions(field: Field): void {
  const { x, y, strideX, strideY, radius, walking, speedLimit } = field.units;
  const { pairs, count } = field.contacts;
  const { seconds, records } = field;
  const ahead = (2 * WARNING) / seconds;
  field.contacts.closeCount = 0;
  let hasShoved = false;
  contact.hand = HAND[field.settings.axes];
  for (let pair = 0; pair < count; pair += 2) {
    const a = pairs[pair];
    const b = pairs[pair + 1];
    const dx = x[b] - x[a];
    const dy = y[b] - y[a];
    const squared = dx * dx + dy * dy;
    const radii = radius[a] + radius[b];
    if (walking[a] + walking[b] === 0) {
      if (squared < 0.8 * radii * radii && shoveApart(field, a, b)) hasShoved = true;
      continue;
    }
    const driftX = strideX[b] - strideX[a];
    const driftY = strideY[b] - strideY[a];
    const miss = dx * driftY - dy * driftX;
    const staysClear =
      squared + ahead * (dx * driftX + dy * driftY) >= radii * radii ||
      miss * miss > radii * radii * (driftX * driftX + driftY * driftY);
    if (staysClear) {
      let within = radii + (walking[a] * speedLimit[a] + walking[b] * speedLimit[b]) * seconds;
      if (squared >= within * within) continue;
      if (records[a]?.side === records[b]?.side) within -= Overlap.most * Math.min(radius[a], radius[b]);
      if (squared >= within * within) continue;
    }
    contact.staysClear = staysClear;
    keepApart(field, a, b);
  }
  if (hasShoved) guardShoved(field);
}

/** Keeps those who are shoved from being shoved into anyone else. */
function guardShoved(field: Field): void {
  const { radius, walking, touching } = field.units;
  const { pairs, count } = field.contacts;
  for (let index = 0; index < count; index++) {
    const row = pairs[index];
    const other = pairs[index ^ 1];
    if (walking[row] || !touching[row] || !isShovable(field, row)) continue;
    const overlap = areAllied(field, row, other) ? Overlap.most * Math.min(radius[row], radius[other]) : 0;
    field.contacts.keepFrom(row, other, radius[row] + radius[other] - overlap);
  }
}

const areAllied = ({ records, relations }: Field, a: number, b: number): boolean =>
  relations.areAllies((records[a] as UnitRecord).side, (records[b] as UnitRecord).side);

/** Sets the gap and the direction of the current pair. */
function measure({ units: { x, y } }: Field, a: number, b: number): void {
  let dx = x[b] - x[a];
  let dy = y[b] - y[a];
  let span = (contact.gap = Math.sqrt(dx * dx + dy * dy));
  if (span < 1e-6) {
    // Two on one point separate along a direction that depends on their rows alone.
    dx = ((a * 7 + b * 13) % 16) - 7.5;
    dy = ((a * 11 + b * 5) % 17) - 8.5;
    span = length(dx, dy);
  }
  contact.towardX = dx / span;
  contact.towardY = dy / span;
}

/** Slows two, of whom one at least walks, so that they do not come too near. */
function keepApart(field: Field, a: number, b: number): void {
  const { stepX, stepY, strideX, strideY, radius, walking, speedLimit, squeezes, stalled, override } =
    field.units;
  measure(field, a, b);
  const { towardX, towardY, gap } = contact;
  const radii = radius[a] + radius[b];
  const smaller = Math.min(radius[a], radius[b]);
  const bothWalk = walking[a] + walking[b] === 2;
  const together = stepX[a] * stepX[b] + stepY[a] * stepY[b] > 0;
  const areAllies = areAllied(field, a, b);
  let kept = radii;
  let least = radii;
  if (areAllies) {
    // Two who go the same way do not squeeze past each other: they would jam in one gap.
    const isSqueeze = bothWalk
      ? !together &&
        (Math.min(squeezes[a], squeezes[b]) > 0 ||
          (squeezes[a] + squeezes[b] > 0 && recordAt(field, a).squad !== recordAt(field, b).squad))
      : squeezes[walking[a] ? a : b] > 0 && letsBy(field, walking[a] ? b : a);
    least -= smaller * (isSqueeze ? Overlap.squeezing : Overlap.most);
    // Those who fight or go the same way queue. If they closed up too, they would fill a gate that others must pass.
    const isFight = override[a] === MoveOverride.fighting || override[b] === MoveOverride.fighting;
    if (isSqueeze) kept = least;
    else if (!together && !isFight) kept -= smaller * Overlap.passing;
  }
  if (gap < least + (walking[a] * speedLimit[a] + walking[b] * speedLimit[b]) * field.seconds) {
    if (walking[a]) field.contacts.keepFrom(a, b, least);
    if (walking[b]) field.contacts.keepFrom(b, a, least);
  }
  if (contact.staysClear) return;

  const pressA = walking[a] * (strideX[a] * towardX + strideY[a] * towardY);
  const pressB = -walking[b] * (strideX[b] * towardX + strideY[b] * towardY);
  const excess = pressA + pressB - Math.max(-PARTING, (gap - kept) / WARNING) * field.seconds;
  if (excess <= 1e-7) return;
  // One who stands gives no ground, so a squad is never disturbed by another's orders. Nor does anyone to an enemy.
  let shareA = walking[a];
  if (bothWalk && areAllies && together && stalled[a] >= Stalled.givesWay && stalled[b] >= Stalled.givesWay) {
    // Two who make for one gap wedge each other in it, unless the one behind lets the other go first.
    shareA = towardX * (stepX[a] + stepX[b]) + towardY * (stepY[a] + stepY[b]) > 0 ? 1 : 0;
    holdBack(field, shareA === 1 ? a : b);
  } else if (bothWalk) {
    // Allies push each other by their sizes, but nobody is carried off by those who come the other way.
    const carried = together ? -Infinity : -MOST_CARRIED * field.seconds;
    const weightA = Math.max(1e-9, !areAllies ? pressA : pressA > carried ? radius[b] * radius[b] : 0);
    const weightB = Math.max(1e-9, !areAllies ? pressB : pressB > carried ? radius[a] * radius[a] : 0);
    shareA = weightA / (weightA + weightB);
  }
  strideX[a] -= towardX * excess * shareA;
  strideY[a] -= towardY * excess * shareA;
  strideX[b] += towardX * excess * (1 - shareA);
  strideY[b] += towardY * excess * (1 - shareA);
  contact.together = together;
  contact.areAllies = areAllies;
  if (walking[a]) noteContact(field, a, b, 1);
  if (walking[b]) noteContact(field, b, a, -1);
}

function holdBack(
  { units: { stepX, stepY, strideX, strideY, acceleration }, seconds }: Field,
  row: number,
): void {
  const share = (acceleration[row] * seconds * seconds) / length(stepX[row], stepY[row]);
  strideX[row] -= stepX[row] * share;
  strideY[row] -= stepY[row] * share;
}

/** Whether one who stands may be squeezed past: it is neither in a fight nor held up itself. */
const letsBy = ({ units: { override, stalled } }: Field, row: number): boolean =>
  override[row] !== MoveOverride.fighting && stalled[row] < Stalled.stuck;

/** Notes who is most in a unit's way, and to which side it will step. `sign` is 1 for the first of the pair, -1 for the second. */
function noteContact({ units }: Field, row: number, other: number, sign: number): void {
  const { touching, sidestep, blockedBy } = units;
  if (touching[row] === 0) blockedBy[row] = 0;
  const isFirm = !contact.areAllies || units.walking[other] === 0;
  touching[row] |= isFirm ? Touching.stander : Touching.mover;
  const towardX = contact.towardX * sign;
  const towardY = contact.towardY * sign;
  const stepX = units.stepX[row];
  const stepY = units.stepY[row];
  const pressing = stepX * towardX + stepY * towardY;
  // One who stands beside it can wedge it against a wall.
  if ((isFirm || !contact.together) && (pressing > 0 || blockedBy[row] === 0)) blockedBy[row] = other + 1;
  if (pressing <= 1e-9) return;

  const step = Math.sqrt(stepX * stepX + stepY * stepY);
  // Only the one who is most in the way is stepped round: sidesteps that add up crush a crowd.
  const aside = (pressing / step) * (contact.together ? OVERTAKING : contact.areAllies ? 1 : PAST_A_STRANGER);
  const { hand } = contact;
  const side = hand * (towardX * stepY - towardY * stepX) > RIGHT_HAND_BIAS * step ? -hand : hand;
  if (aside > Math.abs(sidestep[row])) sidestep[row] = aside * side;
}

/** Moves two who stand on top of each other apart. Returns whether they are. */
function shoveApart(field: Field, a: number, b: number): boolean {
  const { radius } = field.units;
  measure(field, a, b);
  const smaller = Math.min(radius[a], radius[b]);
  const overlap = radius[a] + radius[b] - Overlap.standing * smaller - contact.gap;
  if (overlap < 0.03 * smaller) return false;
  const push = Math.min(PARTING, overlap / WARNING) * field.seconds;
  shove(field, a, -push);
  shove(field, b, push);
  return true;
}

function isShovable(field: Field, row: number): boolean {
  const anchor = anchorAt(field, row);
  return (
    anchor !== undefined && anchor.walks && anchor.shovedFor < LONGEST_SHOVING && field.awake.has(anchor)
  );
}

function shove(field: Field, row: number, metres: number): void {
  if (!isShovable(field, row)) return;
  const { strideX, strideY, touching } = field.units;
  strideX[row] += contact.towardX * metres;
  strideY[row] += contact.towardY * metres;
  touching[row] |= Touching.stander;
}
