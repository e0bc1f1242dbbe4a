import type { Field } from "../field.ts";
import { MoveOverride, type Units } from "../units/columns.ts";
import type { Anchor } from "./anchor.ts";

/** Metres a second below which a unit may shuffle any way, whatever its rate of turn. */
const SHUFFLE = 0.5;

/** The cosine of the angle within which a unit counts as meaning to face the way it goes. */
const FACES_ITS_WAY = 0.8;

/**
 * Holds the steps, speeds and facings that members want to what their troops can do. Returns whether any is still
 * turning or being carried on.
 */
export function applyWeight(field: Field, anchor: Anchor): boolean {
  const { units, seconds } = field;
  const { stepX, stepY, strideX, strideY, facingX, facingY, lookX, lookY } = units;
  const { override, acceleration, turnRate, intentSpeed, shouldMove, walking, speedLimit } = units;
  const { rows, walks } = anchor;
  const perSecond = 1 / seconds;
  const shuffle = SHUFFLE * seconds * (SHUFFLE * seconds);
  // Those who only pause on their way have not arrived, and so let allies by.
  const isOnItsWay = anchor.march !== null;
  let isTurning = false;
  let isBehind = false;
  for (let member = 0; member < rows.length; member++) {
    const row = rows[member];
    if ((facingX[row] !== lookX[row] || facingY[row] !== lookY[row]) && turnToLook(field, row))
      isTurning = true;
    const wantedX = stepX[row];
    const wantedY = stepY[row];
    const wanted = wantedX * wantedX + wantedY * wantedY;
    const givesGround = isOnItsWay && override[row] === MoveOverride.none ? 1 : 0;
    const wasAsked = intentSpeed[row];
    if (wanted === 0 && wasAsked === 0 && walking[row] + givesGround === 0) continue;
    const gain = acceleration[row] * seconds;
    const gained = Math.sqrt(wanted) * perSecond - wasAsked;
    const speed = wasAsked + (gained > gain ? gain : gained < -gain ? -gain : gained);
    intentSpeed[row] = shouldMove[row] * (speed < speedLimit[row] ? speed : speedLimit[row]);
    if (!walks) continue;

    const x = strideX[row];
    const y = strideY[row];
    let changeX = wantedX - x;
    let changeY = wantedY - y;
    const most = gain * seconds;
    const change = changeX * changeX + changeY * changeY;
    if (change > most * most) {
      const share = most / Math.sqrt(change);
      changeX *= share;
      changeY *= share;
      isBehind = true;
    }
    // The tangent of the angle by which its course changes is `across / along`.
    const squared = x * x + y * y;
    const across = x * changeY - y * changeX;
    const mostAcross = turnRate[row] * seconds * Math.abs(squared + x * changeX + y * changeY);
    if (Math.abs(across) > mostAcross && squared > shuffle) {
      const excess = (across - (across > 0 ? mostAcross : -mostAcross)) / squared;
      changeX += y * excess;
      changeY -= x * excess;
      isBehind = true;
    }
    strideX[row] = x + changeX;
    strideY[row] = y + changeY;
    walking[row] = wanted > 0 || x + changeX !== 0 || y + changeY !== 0 ? 1 : givesGround;
  }
  anchor.isTurning = isTurning;
  return isTurning || isBehind;
}

/** Turns a unit toward where it looks. Returns whether it has further to turn, in which case it goes no faster than it faces. */
function turnToLook({ units, seconds }: Field, row: number): boolean {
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

/** Takes away a unit's momentum, as when it is put somewhere else or handed to another mover. */
export function stopDead({ strideX, strideY, walking }: Units, row: number): void {
  strideX[row] = strideY[row] = walking[row] = 0;
}
