import type { Field } from "../field.ts";
import type { Units } from "../units/columns.ts";
import type { Anchor } from "./anchor.ts";

/** Metres a second below which a unit may shuffle any way, whatever its rate of turn. */
const SHUFFLE = 0.5;

/** The cosine of the angle within which a unit counts as meaning to face the way it goes. */
const FACES_ITS_WAY = 0.8;

/**
 * Holds the steps, speeds and facings that members want to what their troops can do. Returns whether any is still
 * turning or being carried on.
 */
export function applyWeight({ units, seconds }: Field, anchor: Anchor): boolean {
  const { stepX, stepY, strideX, strideY, facingX, facingY, lookX, lookY } = units;
  const { acceleration, intentSpeed, shouldMove, walking, speedLimit } = units;
  const { rows, walks } = anchor;
  const perSecond = 1 / seconds;
  // Those who only pause on their way have not arrived, and so let allies by.
  const givesGround = anchor.march !== null;
  let isTurning = false;
  let isBehind = false;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    if (facingX[row] !== lookX[row] || facingY[row] !== lookY[row]) {
      if (turnToLook(units, row, seconds)) isTurning = true;
    }
    const wanted = stepX[row] * stepX[row] + stepY[row] * stepY[row];
    if (wanted === 0 && walking[row] === 0 && !givesGround) {
      intentSpeed[row] = shouldMove[row] * Math.max(0, intentSpeed[row] - acceleration[row] * seconds);
      continue;
    }
    const gain = acceleration[row] * seconds;
    const gained = Math.sqrt(wanted) * perSecond - intentSpeed[row];
    const speed = intentSpeed[row] + (gained > gain ? gain : gained < -gain ? -gain : gained);
    intentSpeed[row] = shouldMove[row] * (speed < speedLimit[row] ? speed : speedLimit[row]);
    if (!walks) continue;
    if (accelerate(units, row, seconds)) isBehind = true;
    walking[row] = givesGround || wanted > 0 || strideX[row] !== 0 || strideY[row] !== 0 ? 1 : 0;
  }
  anchor.isTurning = isTurning;
  return isTurning || isBehind;
}

/** Turns a unit toward where it looks. Returns whether it has further to turn, in which case it goes no faster than it faces. */
function turnToLook(units: Units, row: number, seconds: number): boolean {
  const { facingX, facingY, lookX, lookY, stepX, stepY } = units;
  const x = facingX[row];
  const y = facingY[row];
  // A rotation by just under twice `half` radians, without trigonometry.
  const half = (units.turnRate[row] * seconds) / 2;
  const cosine = (1 - half * half) / (1 + half * half);
  if (x * lookX[row] + y * lookY[row] >= cosine) {
    facingX[row] = lookX[row];
    facingY[row] = lookY[row];
    return false;
  }
  const sine = ((x * lookY[row] >= y * lookX[row] ? 2 : -2) * half) / (1 + half * half);
  facingX[row] = x * cosine - y * sine;
  facingY[row] = y * cosine + x * sine;

  const step = Math.sqrt(stepX[row] * stepX[row] + stepY[row] * stepY[row]);
  if (stepX[row] * lookX[row] + stepY[row] * lookY[row] <= FACES_ITS_WAY * step) return true;
  const share = Math.max(0, (stepX[row] * facingX[row] + stepY[row] * facingY[row]) / step);
  stepX[row] *= share;
  stepY[row] *= share;
  return true;
}

/** Changes a unit's stride toward its step. Returns whether it falls short. */
function accelerate(units: Units, row: number, seconds: number): boolean {
  const { strideX, strideY } = units;
  const x = strideX[row];
  const y = strideY[row];
  let changeX = units.stepX[row] - x;
  let changeY = units.stepY[row] - y;
  const most = units.acceleration[row] * seconds * seconds;
  const change = changeX * changeX + changeY * changeY;
  let fallsShort = change > most * most;
  if (fallsShort) {
    const share = most / Math.sqrt(change);
    changeX *= share;
    changeY *= share;
  }
  const squared = x * x + y * y;
  const swerve = (x * changeY - y * changeX) / squared;
  // The same push across its way turns one who slows further.
  const turn =
    units.turnRate[row] * seconds * Math.max(0, 1 + Math.min(0, x * changeX + y * changeY) / squared);
  if (squared > SHUFFLE * SHUFFLE * seconds * seconds && swerve * swerve > turn * turn) {
    const excess = swerve - (swerve > 0 ? turn : -turn);
    changeX += y * excess;
    changeY -= x * excess;
    fallsShort = true;
  }
  strideX[row] = x + changeX;
  strideY[row] = y + changeY;
  return fallsShort;
}

/** Takes away a unit's momentum, as when it is put somewhere else or handed to another mover. */
export function stopDead({ strideX, strideY, walking }: Units, row: number): void {
  strideX[row] = strideY[row] = walking[row] = 0;
}
