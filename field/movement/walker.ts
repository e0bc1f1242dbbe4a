import { LIMITS } from "../../model/limits.ts";
import { clamp, length, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import type { Anchor } from "./anchor.ts";
import { LEAST_GAP } from "./collisions.ts";
import { moveSlotToMember, Stalled } from "./progress.ts";

/** The share of its radius that a unit keeps from walls while it squeezes past another. */
const SQUEEZING_WALL_SHARE = 0.5;

const step: Vec = { x: 0, y: 0 };

/** Moves an anchor's members by their steps, as far as other units and walls allow. */
export function walk(field: Field, anchor: Anchor): void {
  const { x, y, stepX, stepY, touching, room, speedLimit } = field.units;
  const { seconds } = field;
  const { rows } = anchor;
  const nearWalls = !field.ground.isOpen;
  let shoved = false;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    if (nearWalls) room[row] -= speedLimit[row] * seconds;
    if (touching[row] !== 0 || (nearWalls && room[row] < 0)) {
      if (walkBlocked(field, anchor, row)) shoved = true;
    } else {
      x[row] += stepX[row];
      y[row] += stepY[row];
    }
  }
  if (!shoved) return;
  anchor.quiet = 0;
  anchor.shovedFor += field.seconds;
}

function shortenStep(longest: number): void {
  const squared = step.x * step.x + step.y * step.y;
  if (squared <= longest * longest) return;
  const allowed = longest / Math.sqrt(squared);
  step.x *= allowed;
  step.y *= allowed;
}

/** Whether a stalled unit is stepping round one who stands on the side where a wall leaves no room to pass. */
function isSidestepWalled({ units, contacts, ground }: Field, row: number): boolean {
  const other = units.blockedBy[row] - 1;
  if (other < 0 || ground.isOpen || units.stalled[row] < Stalled.squeezes) return false;
  const reach =
    (Math.sign(contacts.sidestep[row]) * units.radius[other] * 2) / (length(step.x, step.y) + 1e-9);
  const roomOn = (hand: number): number =>
    ground.clearance(units.x[other] + hand * reach * step.y, units.y[other] - hand * reach * step.x);
  const isByAWall =
    ground.clearance(units.x[other], units.y[other]) < units.radius[other] + units.radius[row];
  return isByAWall && roomOn(1) < roomOn(-1);
}

/** Whether one who is wedged between a wall and another may take the step round the other, which alone gets it out. */
function squeezesOut(field: Field, row: number): boolean {
  const { x, y, stalled } = field.units;
  if (stalled[row] < Stalled.squeezes || avoidOthers(field, row)) return false;
  return (
    field.ground.isClear(x[row], y[row], x[row] + step.x, y[row] + step.y, 0.02) &&
    field.ground.clearance(x[row] + step.x, y[row] + step.y) > 0.02
  );
}

/** Returns whether the unit was standing, and has been shoved. */
function walkBlocked(field: Field, anchor: Anchor, row: number): boolean {
  const { units, contacts, ground } = field;
  const { x, y, room } = units;
  const longest = units.speedLimit[row] * field.seconds;
  const touched = units.touching[row] !== 0;
  if (!touched && !units.shouldMove[row]) return false;
  const isCrowded = touched && contacts.firstClose[row] >= 0;
  step.x = units.stepX[row];
  step.y = units.stepY[row];
  if (touched) {
    const { x: aheadX, y: aheadY } = step;
    const onward = 1 - contacts.brake[row];
    const aside = contacts.sidestep[row] * (isSidestepWalled(field, row) ? -1 : 1);
    step.x = aheadX * onward + aheadY * aside + contacts.pushX[row];
    step.y = aheadY * onward - aheadX * aside + contacts.pushY[row];
    shortenStep(longest);
    if (isCrowded) avoidOthers(field, row);
  }
  if (!ground.isOpen && room[row] < 0) {
    room[row] = ground.clearance(x[row], y[row]) - units.radius[row] - longest;
    const squeezes = touched && units.stalled[row] >= Stalled.squeezes;
    if (room[row] < 0)
      ground.slide(x[row], y[row], step, units.radius[row] * (squeezes ? SQUEEZING_WALL_SHARE : 1));
    // Being eased out of a wall adds to the step.
    shortenStep(longest);
  }
  if (isCrowded && avoidOthers(field, row) && !squeezesOut(field, row)) step.x = step.y = 0;
  x[row] = clamp(x[row] + step.x, -LIMITS.coordinate, LIMITS.coordinate);
  y[row] = clamp(y[row] + step.y, -LIMITS.coordinate, LIMITS.coordinate);
  if (units.shouldMove[row]) return false;
  // It stands, and was shoved clear of another who stands there: its slot comes along.
  moveSlotToMember(field, anchor, row);
  return true;
}

/** Turns `step` aside from anyone that it would come too near. Returns whether it had to. */
function avoidOthers({ units: { x, y }, contacts: { close, firstClose } }: Field, row: number): boolean {
  let turned = false;
  for (let link = firstClose[row]; link >= 0; link = close[link + 1]) {
    const other = close[link];
    const towardX = x[other] - x[row];
    const towardY = y[other] - y[row];
    const gap = Math.sqrt(towardX * towardX + towardY * towardY);
    // Those who start far too near each other must be free to get out, whichever way that is.
    if (gap < LEAST_GAP / 2) continue;
    const excess = (step.x * towardX + step.y * towardY) / gap - Math.max(0, gap - LEAST_GAP);
    if (excess <= 1e-4) continue;
    step.x -= (towardX / gap) * excess;
    step.y -= (towardY / gap) * excess;
    turned = true;
  }
  return turned;
}

/** Whether a marching squad is in step, alone and at an even pace, so that this step is the same as the last. */
export const isRigid = (anchor: Anchor): boolean =>
  anchor.inStep && !anchor.crowded && anchor.walks && anchor.speed === anchor.aimedAt;

/** Takes a rigid squad's step, for intents and members at once. Most of any long march is spent here. */
export function moveRigidly(
  { units, seconds, ground }: Field,
  { rows, travelX, travelY, speed }: Anchor,
): void {
  const { x, y, intentX, intentY, room } = units;
  const dx = travelX * speed * seconds;
  const dy = travelY * speed * seconds;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    x[row] = intentX[row] += dx;
    y[row] = intentY[row] += dy;
  }
  if (!ground.isOpen) for (let member = 0; member < rows.length; member++) room[rows[member]] = 0;
}
