import { LIMITS } from "../../model/limits.ts";
import { clamp, length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { FAR } from "../navigation/ground.ts";
import { MoveOverride, type Units } from "../units/columns.ts";
import { isYetToFallIn, SQUAD_ACCELERATION, stoppingSpeed, type Anchor, type March } from "./anchor.ts";
import { Lane, type Corridor } from "./corridor.ts";
import { openFilesFor } from "./giving-way.ts";
import { partForTrees, treesBeside } from "./parting.ts";
import { hasGivenUp, Stalled } from "./progress.ts";
import { applyWeight } from "./weight.ts";

/** Metres. Within the arrival radius the walker goes this much further, so that ranks are exact. */
const SNAP_DISTANCE = 0.15;

/** Metres from its slot beyond which a member faces the way it goes. */
const FACES_TRAVEL_BEYOND = 1.5;

const NOT_PASSING = { shift: 0, scale: 1, share: 0, change: 0 };

const STEP = { isStep: true };

const lane = new Lane();

/**
 * Works out every member's intent and the step that it means to take. Returns whether any should move. Between steps no
 * time passes, so nobody speeds up or turns.
 */
export function aim(field: Field, anchor: Anchor, { isStep } = STEP): boolean {
  const { march } = anchor;
  const marching = march !== null;
  if (marching && march.corridor) aimAlongCorridor(field, anchor, march, march.corridor);
  else aimAtSlots(field, anchor);
  if (anchor.following?.way) openFilesFor(field, anchor, anchor.following.unit, anchor.following.way);
  if (anchor.facesOut && !marching) faceOutward(field.units, anchor);
  const adjusted = field.adjustments.size > 0 && adjust(field, anchor, shiftIntent);
  keepInWorld(field.units, anchor);
  const moving = steer(field, anchor, marching);
  if (adjusted) adjust(field, anchor, turnIntent);
  const isChanging = isStep && applyWeight(field, anchor);
  if (adjusted || isChanging || (marching && march.corridor)) anchor.inStep = false;
  // Members that were counted on to keep apart by themselves no longer can be.
  if (!anchor.inStep && !anchor.crowded) field.contacts.stepsLeft = 0;
  anchor.aimedAt = anchor.speed;
  return moving || isChanging;
}

/** Starts each intent at its slot, and each step as the slot's own. */
function aimAtSlots({ units, seconds }: Field, anchor: Anchor): void {
  const travel = anchor.march ? anchor.speed * seconds : 0;
  const { place, override, intentX, intentY, lookX, lookY, stepX, stepY } = units;
  const { rows, offsets, x, y, facingX: aheadX, facingY: aheadY } = anchor;
  const travelX = anchor.travelX * travel;
  const travelY = anchor.travelY * travel;
  const { shift, scale, share, change } = anchor.march?.passing ?? NOT_PASSING;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const slot = place[row];
    if (slot < 0 || override[row] !== 0) {
      aimOffSlot(units, row);
      continue;
    }
    const aside = shift + offsets[2 * slot] * (scale - 1);
    const across = offsets[2 * slot] + aside * share;
    const ahead = offsets[2 * slot + 1];
    intentX[row] = x + across * aheadY + ahead * aheadX;
    intentY[row] = y - across * aheadX + ahead * aheadY;
    lookX[row] = aheadX;
    lookY[row] = aheadY;
    stepX[row] = travelX + aside * change * aheadY;
    stepY[row] = travelY - aside * change * aheadX;
  }
}

/** The same for slots that bend along a corridor. */
function aimAlongCorridor(field: Field, anchor: Anchor, march: March, corridor: Corridor): void {
  const { along, shift } = march;
  const { units, seconds, adjustments } = field;
  const trees = treesBeside(anchor, corridor.trees, along);
  const travel = anchor.speed * seconds;
  const { place, override, intentX, intentY, lookX, lookY, stepX, stepY } = units;
  const { rows, offsets } = anchor;
  lane.halfWidth = anchor.extent.halfWidth;
  lane.shift = shift;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    const slot = place[row];
    if (slot < 0 || override[row] !== 0 || waitsToFallIn(units, anchor, march, corridor, row)) {
      aimOffSlot(units, row);
      continue;
    }
    lane.along = along + offsets[2 * slot + 1];
    lane.across = offsets[2 * slot];
    lane.find(corridor);
    if (trees.length > 0) partForTrees(trees, field, anchor, row, lane);
    // In a bend or a funnel a slot does not go as the anchor does. One that has jumped is taken to.
    const movedX = lane.x - intentX[row];
    const movedY = lane.y - intentY[row];
    const hasJumped =
      movedX * movedX + movedY * movedY > 4 * travel * travel ||
      (adjustments.size > 0 && adjustments.has(row));
    stepX[row] = hasJumped ? lane.headingX * travel : movedX;
    stepY[row] = hasJumped ? lane.headingY * travel : movedY;
    intentX[row] = lane.x;
    intentY[row] = lane.y;
    lookX[row] = lane.headingX;
    lookY[row] = lane.headingY;
  }
}

/** Whether a member's place in a column is further behind it than the column is to its side. It does not walk back. */
function waitsToFallIn(
  { x, y, along, place }: Units,
  anchor: Anchor,
  march: March,
  corridor: Corridor,
  row: number,
): boolean {
  if (!isYetToFallIn(anchor, march, along[row], place[row])) return false;
  lane.along = along[row];
  lane.across = anchor.offsets[2 * place[row]];
  lane.find(corridor);
  const behind = along[row] - march.along - anchor.offsets[2 * place[row] + 1];
  return behind > length(lane.x - x[row], lane.y - y[row]);
}

/** The same for a member that is on an override, or has no place to go to yet. */
function aimOffSlot(units: Units, row: number): void {
  const hasGoal = units.override[row] === MoveOverride.sent || units.override[row] === MoveOverride.fighting;
  units.intentX[row] = hasGoal ? units.goalX[row] : units.x[row];
  units.intentY[row] = hasGoal ? units.goalY[row] : units.y[row];
  units.stepX[row] = units.stepY[row] = 0;
  if (units.override[row] === MoveOverride.fighting) return;
  units.lookX[row] = units.facingX[row];
  units.lookY[row] = units.facingY[row];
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

function faceOutward({ override, intentX, intentY, lookX, lookY }: Units, anchor: Anchor): void {
  for (const row of anchor.rows) {
    const out = length(intentX[row] - anchor.x, intentY[row] - anchor.y);
    if (override[row] !== MoveOverride.none || out < 0.01) continue;
    lookX[row] = (intentX[row] - anchor.x) / out;
    lookY[row] = (intentY[row] - anchor.y) / out;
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
  units.lookX[row] = facing.x;
  units.lookY[row] = facing.y;
};

/** Adds to each step what closes the gap to the slot, and decides who should move. */
function steer(field: Field, anchor: Anchor, marching: boolean): boolean {
  const { units, seconds } = field;
  const { x, y, intentX, intentY, shouldMove, stepX, stepY, acceleration } = units;
  const { touching, override, place, speedLimit, detouring, sidestep } = units;
  const { rows } = anchor;
  const pace = marching ? anchor.speed : 0;
  const march = anchor.arrival === null ? anchor.march : anchor.arrival.after;
  // After a short move near walls the slots jump ahead, and members keep the pace by themselves.
  const keepsPace = march !== null && march.end === 0 && march.pace > 0;
  const mostCatchUp = keepsPace ? Math.min(march.pace, anchor.catchUpSpeed) : anchor.catchUpSpeed;
  // On the march a member may have to brake with its squad as well.
  const brakingShare = marching ? 1 - SQUAD_ACCELERATION : SQUAD_ACCELERATION;
  const isSettingOff = anchor.walks && pace > anchor.aimedAt && pace < anchor.wantedSpeed / 2;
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
    const aside = sidestep[row];
    touching[row] = sidestep[row] = 0;
    if (squared > 1e-12 || !onSlot || pace > limit) inStep = false;
    else if (marching && pace > 0) {
      shouldMove[row] = 1;
      moving = true;
      continue;
    }
    const gap = Math.sqrt(squared);
    if (!(pace > 0 && onSlot) && gap <= restRadius(field, anchor, row)) {
      shouldMove[row] = stepX[row] = stepY[row] = 0;
      continue;
    }
    shouldMove[row] = 1;
    moving = true;
    if (!marching && hasGivenUp(units, row)) continue;

    // The speed from which it can stop on its slot, a step at a time.
    const braking = brakingShare * acceleration[row];
    const perStep = (braking * seconds) / 2;
    const braked = anchor.walks
      ? Math.sqrt(2 * braking * gap + perStep * perStep) - perStep
      : stoppingSpeed(gap);
    let catchUp = braked < mostCatchUp ? braked : mostCatchUp;
    if (isSettingOff && onSlot) {
      // Speeding up with its squad comes before dressing its rank.
      const closing =
        ((units.strideX[row] - goX) * gapX + (units.strideY[row] - goY) * gapY) / (gap * seconds + 1e-12);
      catchUp = Math.min(catchUp, Math.max(0, closing) + 2 * braking * seconds);
    }
    if (detouring[row] === 0) {
      const share = catchUp * seconds >= gap ? 1 : (catchUp * seconds) / gap;
      goX += gapX * share;
      goY += gapY * share;
    } else {
      goX = units.viaX[row] - x[row];
      goY = units.viaY[row] - y[row];
      const share = Math.min(1, ((catchUp + pace) * seconds) / (Math.sqrt(goX * goX + goY * goY) + 1e-9));
      goX *= share;
      goY *= share;
    }
    const step = Math.sqrt(goX * goX + goY * goY);
    let allowed = step > limit * seconds ? (limit * seconds) / step : 1;
    if (aside !== 0) allowed /= Math.sqrt(1 + aside * aside);
    stepX[row] = (goX + goY * aside) * allowed;
    stepY[row] = (goY - goX * aside) * allowed;
    const facesTravel =
      override[row] === MoveOverride.sent || (gap > FACES_TRAVEL_BEYOND && anchor.facesTravel);
    if (step > 1e-9 && facesTravel && override[row] !== MoveOverride.fighting) {
      units.lookX[row] = goX / step;
      units.lookY[row] = goY / step;
      lookAlongStride(field, row);
    }
  }
  anchor.inStep = inStep;
  return moving;
}

/** A unit that is too fast to turn its course as quickly as it can turn its body faces along its course, and so wheels. */
function lookAlongStride({ units, seconds }: Field, row: number): void {
  const { strideX, strideY } = units;
  const stride = Math.sqrt(strideX[row] * strideX[row] + strideY[row] * strideY[row]);
  if (stride * units.turnRate[row] <= units.acceleration[row] * seconds) return;
  units.lookX[row] = strideX[row] / stride;
  units.lookY[row] = strideY[row] / stride;
}

/** The gap at which a member stands. It is wider for one who stands already, so that nobody twitches. */
function restRadius({ units, seconds, settings: { figures } }: Field, anchor: Anchor, row: number): number {
  const slack = figures.restartRadius - figures.arrivalRadius;
  if (!units.shouldMove[row]) return anchor.arrivalRadius + slack + (anchor.walks ? 0 : units.shortfall[row]);
  const stride = Math.abs(units.strideX[row]) + Math.abs(units.strideY[row]);
  // One who cannot stop at once is only passing over its place.
  if (units.override[row] !== MoveOverride.held && stride > 1.5 * units.acceleration[row] * seconds * seconds)
    return -1;
  const goesFurther = anchor.walks && units.stalled[row] < Stalled.changesPlaces;
  return goesFurther ? Math.max(1e-6, anchor.arrivalRadius - SNAP_DISTANCE) : anchor.arrivalRadius;
}
