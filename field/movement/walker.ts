import { LIMITS } from "../../model/limits.ts";
import { clamp, type Pose, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { Touching } from "../units/columns.ts";
import type { Anchor, Passing } from "./anchor.ts";
import { moveSlotToMember, roomBeside, Stalled } from "./progress.ts";

/** The share of its radius that a unit keeps from walls while it squeezes past another. */
const SQUEEZING_WALL_SHARE = 0.08;

/** What rounding may add to the square of a stride, as a factor. */
const ROUNDING = 1 + 4e-7;

/** Metres by which a unit may pass its side's edge, so that the mode sees who presses on it. */
const OVER_EDGE = 1e-5;

const step: Vec = { x: 0, y: 0 };

/** Moves an anchor's members by their strides, as far as other units and walls allow. */
export function walk(field: Field, anchor: Anchor): void {
  const { x, y, strideX, strideY, touching, walking, room, speedLimit } = field.units;
  const { firstClose } = field.contacts;
  const { seconds } = field;
  const { rows } = anchor;
  const nearWalls = !field.ground.isOpen;
  const nearEdge = Math.max(-anchor.minX, anchor.maxX, -anchor.minY, anchor.maxY) > LIMITS.coordinate;
  const edge = field.edges.get(anchor.side);
  let shoved = false;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    if (walking[row] + touching[row] === 0) continue;
    const longest = speedLimit[row] * seconds;
    if (nearWalls) room[row] -= longest;
    const isTooFast =
      strideX[row] * strideX[row] + strideY[row] * strideY[row] > longest * longest * ROUNDING;
    if (
      walking[row] === 1 &&
      firstClose[row] === 0 &&
      !isTooFast &&
      !edge &&
      !nearEdge &&
      !(nearWalls && room[row] < 0)
    ) {
      x[row] += strideX[row];
      y[row] += strideY[row];
      continue;
    }
    walkHindered(field, row, edge);
    if (walking[row]) continue;
    // It stands, and was shoved clear of another who stands there: its slot comes along.
    strideX[row] = strideY[row] = 0;
    if (!field.units.shouldMove[row]) moveSlotToMember(field, anchor, row);
    shoved = true;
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

/** Whether a unit is stepping round one who stands on the side where a wall leaves no room to pass. */
function isSidestepWalled(field: Field, row: number): boolean {
  const { x, y, radius, blockedBy, sidestep } = field.units;
  const other = blockedBy[row] - 1;
  if (other < 0 || field.ground.clearance(x[other], y[other]) >= radius[other] + 2 * radius[row])
    return false;
  const across = Math.sign(sidestep[row]) * (radius[other] + radius[row]);
  return roomBeside(field, row, other, across) < roomBeside(field, row, other, -across);
}

/** Takes as much of a stride as walls and others allow. That is the next stride too, or a crowd would shake. */
function walkHindered(field: Field, row: number, edge: Pose | undefined): void {
  const { units, contacts, ground } = field;
  const { x, y, room, strideX, strideY } = units;
  const longest = units.speedLimit[row] * field.seconds;
  const isCrowded = contacts.firstClose[row] !== 0;
  step.x = strideX[row];
  step.y = strideY[row];
  shortenStep(longest);
  if (isCrowded) avoidOthers(field, row);
  if (!ground.isOpen && room[row] < 0) {
    room[row] = ground.clearance(x[row], y[row]) - units.radius[row] - longest;
    if (room[row] < 0)
      ground.slide(
        x[row],
        y[row],
        step,
        units.radius[row] * (units.squeezes[row] ? SQUEEZING_WALL_SHARE : 1),
      );
    // Being eased out of a wall adds to the step.
    shortenStep(longest);
  }
  if (edge) stopAtEdge(x[row], y[row], edge);
  const wedgedBy = isCrowded ? avoidOthers(field, row) : -1;
  if (wedgedBy >= 0) stopWedged(field, row, wedgedBy);
  contacts.firstClose[row] = 0;
  x[row] = clamp(x[row] + step.x, -LIMITS.coordinate, LIMITS.coordinate);
  y[row] = clamp(y[row] + step.y, -LIMITS.coordinate, LIMITS.coordinate);
  strideX[row] = step.x;
  strideY[row] = step.y;
  if (!ground.isOpen && room[row] < 0 && units.sidestep[row] !== 0 && isSidestepWalled(field, row))
    units.sidestep[row] *= -1;
}

/** Stops a unit that has no room for its step. It never gathers the speed to collide, so who holds it up is noted here. */
function stopWedged(
  { units: { touching, blockedBy, walking, stalled } }: Field,
  row: number,
  other: number,
): void {
  step.x = step.y = 0;
  if (touching[row] !== 0 || stalled[row] < Stalled.heldUp) return;
  touching[row] = walking[other] ? Touching.mover : Touching.stander;
  blockedBy[row] = other + 1;
}

/** Turns `step` along a side's edge. One who is beyond it already is left to walk. */
function stopAtEdge(x: number, y: number, { at, facing }: Pose): void {
  const room = OVER_EDGE - (x - at.x) * facing.x - (y - at.y) * facing.y;
  const excess = step.x * facing.x + step.y * facing.y - room;
  if (room < -OVER_EDGE || excess <= 0) return;
  step.x -= facing.x * excess;
  step.y -= facing.y * excess;
}

/** Turns `step` aside from anyone that it would come too near. Returns the row of the last of them, or -1. */
function avoidOthers({ units: { x, y }, contacts: { close, firstClose } }: Field, row: number): number {
  let turnedBy = -1;
  for (let link = firstClose[row]; link > 0; link = close[link - 1] | 0) {
    const other = close[link - 3] | 0;
    const least = close[link - 2];
    const towardX = x[other] - x[row];
    const towardY = y[other] - y[row];
    const gap = Math.sqrt(towardX * towardX + towardY * towardY);
    // Those who start far too near each other must be free to get out, whichever way that is.
    if (gap < least / 2) continue;
    const excess = (step.x * towardX + step.y * towardY) / gap - Math.max(0, gap - least);
    if (excess <= 1e-9) continue;
    step.x -= (towardX / gap) * excess;
    step.y -= (towardY / gap) * excess;
    turnedBy = other;
  }
  return turnedBy;
}

/** Whether a marching squad is in step and alone, so that every member takes the same step. */
export const isRigid = ({ seconds }: Field, anchor: Anchor): boolean =>
  anchor.inStep &&
  !anchor.crowded &&
  anchor.walks &&
  anchor.speed > 0 &&
  Math.abs(anchor.speed - anchor.aimedAt) <= 1.1 * anchor.acceleration * seconds;

/** Takes a rigid squad's step, for intents and members at once. Most of any long march is spent here. */
export function moveRigidly({ units, seconds, ground }: Field, anchor: Anchor): void {
  const { rows, travelX, travelY, speed } = anchor;
  const { x, y, intentX, intentY, room } = units;
  const dx = travelX * speed * seconds;
  const dy = travelY * speed * seconds;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    x[row] = intentX[row] += dx;
    y[row] = intentY[row] += dy;
  }
  if (!ground.isOpen) for (let member = 0; member < rows.length; member++) room[rows[member]] = 0;
  if (speed === anchor.aimedAt) return;
  anchor.aimedAt = speed;
  const { strideX, strideY, intentSpeed, shouldMove, walking } = units;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    strideX[row] = dx;
    strideY[row] = dy;
    intentSpeed[row] = speed;
    shouldMove[row] = walking[row] = 1;
  }
}

/** The same for one that is drawing aside. Returns false, and moves nobody, if any member could not keep up. */
export function drawAsideRigidly(
  { units, seconds, ground }: Field,
  anchor: Anchor,
  { shift, scale, change }: Passing,
): boolean {
  const { x, y, intentX, intentY, strideX, strideY, intentSpeed, speedLimit, acceleration, place, room } =
    units;
  const { rows, offsets, facingX, facingY, speed } = anchor;
  const aheadX = anchor.travelX * speed * seconds;
  const aheadY = anchor.travelY * speed * seconds;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const aside = (shift + offsets[2 * place[row]] * (scale - 1)) * change;
    const dx = aheadX + aside * facingY;
    const dy = aheadY - aside * facingX;
    const longest = speedLimit[row] * seconds;
    const most = acceleration[row] * seconds * seconds;
    const changeX = dx - strideX[row];
    const changeY = dy - strideY[row];
    if (dx * dx + dy * dy > longest * longest || changeX * changeX + changeY * changeY > most * most)
      return false;
  }
  const perSecond = 1 / seconds;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const aside = (shift + offsets[2 * place[row]] * (scale - 1)) * change;
    const dx = aheadX + aside * facingY;
    const dy = aheadY - aside * facingX;
    x[row] = intentX[row] += dx;
    y[row] = intentY[row] += dy;
    strideX[row] = dx;
    strideY[row] = dy;
    intentSpeed[row] = Math.sqrt(dx * dx + dy * dy) * perSecond;
  }
  if (!ground.isOpen) for (let member = 0; member < rows.length; member++) room[rows[member]] = 0;
  anchor.aimedAt = speed;
  return true;
}
