import { LIMITS } from "../../model/limits.ts";
import { clamp, length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { FAR } from "../navigation/ground.ts";
import { MoveOverride, type Units } from "../units/columns.ts";
import { stoppingSpeed, type Anchor, type March } from "./anchor.ts";
import { Lane, type Corridor } from "./corridor.ts";
import { Stalled } from "./progress.ts";

/** Metres a second squared. A member closes on its slot no faster than it could stop at this rate. */
const BRAKING = 3;

/** Metres. Within the arrival radius the walker goes this much further, so that ranks are exact. */
const SNAP_DISTANCE = 0.15;

/** Metres from its slot beyond which a member faces the way it goes. */
const FACES_TRAVEL_BEYOND = 1.5;

const lane = new Lane();

/** Works out every member's intent and the step that it means to take. Returns whether any should move. */
export function aim(field: Field, anchor: Anchor): boolean {
  const { march } = anchor;
  const marching = march !== null;
  if (marching && march.corridor) aimAlongCorridor(field, anchor, march, march.corridor);
  else aimAtSlots(field, anchor);
  if (anchor.facesOut && !marching) faceOutward(field.units, anchor);
  const adjusted = field.adjustments.size > 0 && adjust(field, anchor, shiftIntent);
  keepInWorld(field.units, anchor);
  const moving = steer(field, anchor, marching);
  if (adjusted) adjust(field, anchor, turnIntent);
  if (adjusted || (marching && march.corridor)) anchor.inStep = false;
  // Members that were counted on to keep apart by themselves no longer can be.
  if (!anchor.inStep && !anchor.crowded) field.contacts.stepsLeft = 0;
  anchor.aimedAt = anchor.speed;
  return moving;
}

/** Starts each intent at its slot, and each step as the slot's own. */
function aimAtSlots({ units, seconds }: Field, anchor: Anchor): void {
  const travel = anchor.speed * seconds;
  const { place, override, intentX, intentY, facingX, facingY, stepX, stepY } = units;
  const { rows, offsets, x, y, facingX: aheadX, facingY: aheadY } = anchor;
  const travelX = anchor.travelX * travel;
  const travelY = anchor.travelY * travel;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const slot = place[row];
    if (slot < 0 || override[row] !== 0) {
      aimOffSlot(units, row);
      continue;
    }
    const across = offsets[2 * slot];
    const ahead = offsets[2 * slot + 1];
    intentX[row] = x + across * aheadY + ahead * aheadX;
    intentY[row] = y - across * aheadX + ahead * aheadY;
    facingX[row] = aheadX;
    facingY[row] = aheadY;
    stepX[row] = travelX;
    stepY[row] = travelY;
  }
}

/** The same for slots that bend along a corridor. */
function aimAlongCorridor(
  { units, seconds }: Field,
  anchor: Anchor,
  { along }: March,
  corridor: Corridor,
): void {
  const travel = anchor.speed * seconds;
  const { place, override, intentX, intentY, facingX, facingY, stepX, stepY } = units;
  const { rows, offsets } = anchor;
  lane.halfWidth = anchor.extent.halfWidth;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const slot = place[row];
    if (slot < 0 || override[row] !== 0) {
      aimOffSlot(units, row);
      continue;
    }
    lane.along = along + offsets[2 * slot + 1];
    lane.across = offsets[2 * slot];
    lane.find(corridor);
    intentX[row] = lane.x;
    intentY[row] = lane.y;
    facingX[row] = lane.headingX;
    facingY[row] = lane.headingY;
    stepX[row] = lane.headingX * travel;
    stepY[row] = lane.headingY * travel;
  }
}

/** The same for a member that is on an override, or has no place yet. */
function aimOffSlot(units: Units, row: number): void {
  const hasGoal = units.override[row] === MoveOverride.sent || units.override[row] === MoveOverride.fighting;
  units.intentX[row] = hasGoal ? units.goalX[row] : units.x[row];
  units.intentY[row] = hasGoal ? units.goalY[row] : units.y[row];
  units.stepX[row] = units.stepY[row] = 0;
}

/** No intent lies past the limit of coordinates, where a host could not report the unit. */
function keepInWorld({ intentX, intentY }: Units, { x, y, extent, radius, rows }: Anchor): void {
  const edge = LIMITS.coordinate - radius;
  if (Math.max(Math.abs(x), Math.abs(y)) + extent.halfWidth + extent.front + extent.rear + FAR < edge) return;
  for (const row of rows) {
    intentX[row] = clamp(intentX[row], -edge, edge);
    intentY[row] = clamp(intentY[row], -edge, edge);
  }
}

function faceOutward({ override, intentX, intentY, facingX, facingY }: Units, anchor: Anchor): void {
  for (const row of anchor.rows) {
    const out = length(intentX[row] - anchor.x, intentY[row] - anchor.y);
    if (override[row] !== MoveOverride.none || out < 0.01) continue;
    facingX[row] = (intentX[row] - anchor.x) / out;
    facingY[row] = (intentY[row] - anchor.y) / out;
  }
}

type Adjust = (field: Field, anchor: Anchor, row: number) => void;

function adjust(field: Field, anchor: Anchor, apply: Adjust): boolean {
  let any = false;
  for (const row of anchor.rows) {
    if (!field.adjustments.has(row)) continue;
    apply(field, anchor, row);
    any = true;
  }
  return any;
}

const shiftIntent: Adjust = ({ units, adjustments, ground }, { facingX, facingY }, row) => {
  const offset = adjustments.get(row)?.offset;
  if (!offset || units.override[row] !== MoveOverride.none) return;
  const x = units.intentX[row] + offset.x * facingY + offset.y * facingX;
  const y = units.intentY[row] - offset.x * facingX + offset.y * facingY;
  if (!ground.isWalkable(x, y)) return;
  units.intentX[row] = x;
  units.intentY[row] = y;
};

const turnIntent: Adjust = ({ units, adjustments }, _, row) => {
  const facing = adjustments.get(row)?.facing;
  if (!facing) return;
  units.facingX[row] = facing.x;
  units.facingY[row] = facing.y;
};

/** Adds to each step what closes the gap to the slot, and decides who should move. */
function steer(field: Field, anchor: Anchor, marching: boolean): boolean {
  const { x, y, intentX, intentY, intentSpeed, facingX, facingY, shouldMove, stepX, stepY } = field.units;
  const { touching, override, place, speedLimit, detouring, backsOff } = field.units;
  const { seconds } = field;
  const perSecond = 1 / seconds;
  const { rows, speed: pace } = anchor;
  const march = anchor.arrival === null ? anchor.march : anchor.arrival.after;
  // After a short move near walls the slots jump ahead, and members keep the pace by themselves.
  const keepsPace = march !== null && march.end === 0 && march.pace > 0;
  const mostCatchUp = keepsPace ? Math.min(march.pace, anchor.catchUpSpeed) : anchor.catchUpSpeed;
  let inStep = true;
  let moving = false;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const onSlot = override[row] === 0 && place[row] >= 0;
    let goX = stepX[row];
    let goY = stepY[row];
    const gapX = intentX[row] - goX - x[row];
    const gapY = intentY[row] - goY - y[row];
    const squared = gapX * gapX + gapY * gapY;
    const limit = speedLimit[row];
    touching[row] = 0;
    if (squared > 1e-12 || !onSlot || pace > limit) inStep = false;
    else if (marching) {
      intentSpeed[row] = pace;
      shouldMove[row] = 1;
      moving = true;
      continue;
    }
    const gap = Math.sqrt(squared);
    if (!(marching && onSlot) && gap <= restRadius(field, anchor, row)) {
      shouldMove[row] = backsOff[row] = intentSpeed[row] = stepX[row] = stepY[row] = 0;
      continue;
    }

    const braked = anchor.walks ? Math.sqrt(2 * BRAKING * gap) : stoppingSpeed(gap);
    const catchUp = braked < mostCatchUp ? braked : mostCatchUp;
    if (detouring[row] === 0) {
      const share = catchUp * seconds >= gap ? 1 : (catchUp * seconds) / gap;
      goX += gapX * share;
      goY += gapY * share;
    } else {
      goX = field.units.viaX[row] - x[row];
      goY = field.units.viaY[row] - y[row];
      const share = Math.min(1, ((catchUp + pace) * seconds) / (Math.sqrt(goX * goX + goY * goY) + 1e-9));
      goX *= share;
      goY *= share;
    }
    const step = Math.sqrt(goX * goX + goY * goY);
    const allowed = (step > limit * seconds ? (limit * seconds) / step : 1) * (backsOff[row] > 0 ? -1 : 1);
    stepX[row] = goX * allowed;
    stepY[row] = goY * allowed;
    intentSpeed[row] = step * perSecond < limit ? step * perSecond : limit;
    shouldMove[row] = 1;
    moving = true;
    if (
      step > 1e-9 &&
      (override[row] === MoveOverride.sent || (gap > FACES_TRAVEL_BEYOND && anchor.facesTravel))
    ) {
      facingX[row] = goX / step;
      facingY[row] = goY / step;
    }
  }
  anchor.inStep = inStep;
  return moving;
}

/** The gap at which a member stands. It is wider for one who stands already, so that nobody twitches. */
function restRadius({ units, settings: { figures } }: Field, anchor: Anchor, row: number): number {
  if (!units.shouldMove[row]) return anchor.arrivalRadius + figures.restartRadius - figures.arrivalRadius;
  const goesFurther = anchor.walks && units.stalled[row] < Stalled.changesPlaces;
  return goesFurther ? Math.max(1e-6, anchor.arrivalRadius - SNAP_DISTANCE) : anchor.arrivalRadius;
}
