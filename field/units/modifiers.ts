import { handed } from "../../model/axes.ts";
import type { Modifier } from "../../model/modifier.ts";
import { troopBody, troopNamed, type Body, type Troop } from "../../model/troops.ts";
import { SPEEDS } from "../../model/values.ts";
import { clamp, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { wake } from "../movement/sleep.ts";
import { MoveOverride } from "./columns.ts";
import { NO_MODIFIERS, type AppliedModifier } from "./modifier-table.ts";
import type { UnitRecord } from "./record.ts";
import { anchorAt, clearDetour, recordAt } from "./unit-table.ts";

/** A unit's modifiers in the order in which they apply: its squad's and then its own, each by rising priority. */
export const modifiersOf = ({ modifiers }: Field, record: UnitRecord): readonly AppliedModifier[] =>
  modifiers.byId.size === 0
    ? NO_MODIFIERS
    : [...modifiers.on("squad", record.squad), ...modifiers.on("unit", record.id)];

export const isRiding = (record: UnitRecord): boolean => record.mount !== null && record.mount.at === null;
export const troopOf = ({ troops }: Field, record: UnitRecord): Troop => troopNamed(troops, record.troop);

/** A unit's size and limits as it is now, riding or not, before any modifier. */
export function bodyOf(field: Field, record: UnitRecord): Body {
  const body = troopBody(field.troops, record.troop, isRiding(record));
  const topSpeed = (isRiding(record) ? record.mount?.topSpeed : record.footSpeed) ?? body.topSpeed;
  return topSpeed === body.topSpeed ? body : { ...body, topSpeed };
}

/** A unit's top speed with its modifiers, on ground that gives this share of it. */
export function speedLimitOn(field: Field, row: number, groundSpeed: number): number {
  const record = recordAt(field, row);
  let speedShare = groundSpeed;
  let maxSpeed: number = SPEEDS.most;
  for (const { modifier } of modifiersOf(field, record)) {
    speedShare *= modifier.speedShare ?? 1;
    maxSpeed = modifier.maxSpeed ?? maxSpeed;
  }
  return clamp(bodyOf(field, record).topSpeed * speedShare, SPEEDS.least, maxSpeed);
}

/** A unit's speed limit as it would be on plain ground. */
export const plainSpeedLimit = (field: Field, row: number): number =>
  field.ground.speedAt ? speedLimitOn(field, row, 1) : field.units.speedLimit[row];

export function setSpeedLimit(field: Field, row: number): void {
  const { units, ground } = field;
  if (ground.speedAt) field.groundSpeeds[row] = ground.speedAt(units.x[row], units.y[row]);
  units.speedLimit[row] = speedLimitOn(field, row, field.groundSpeeds[row] ?? 1);
  // Otherwise the intent would jump back to its old speed if the limit rose again before the next step.
  units.intentSpeed[row] = Math.min(units.intentSpeed[row], units.speedLimit[row]);
}

/** Works a unit's size, speed and override out again from its record and its modifiers. */
export function refresh(field: Field, row: number): void {
  const { units } = field;
  const record = recordAt(field, row);
  const sum: Modifier = {};
  for (const { modifier } of modifiersOf(field, record)) {
    sum.offset = modifier.offset ?? sum.offset;
    sum.facing = modifier.facing ?? sum.facing;
    sum.hold = modifier.hold ?? sum.hold;
    sum.position = modifier.position ?? sum.position;
  }
  const body = bodyOf(field, record);
  units.radius[row] = body.radius;
  units.acceleration[row] = body.acceleration;
  units.turnRate[row] = (body.turnRate * Math.PI) / 180;
  setSpeedLimit(field, row);
  const offset = sum.offset && handed(field.settings.axes, sum.offset);
  if (offset || sum.facing) field.adjustments.set(row, { offset, facing: sum.facing });
  else field.adjustments.delete(row);
  const fetched = record.mount?.sought ? record.mount.at : null;
  setOverride(field, row, record.steered ?? fetched ?? (sum.hold ? "here" : sum.position));
  field.contacts.stepsLeft = 0;
  const anchor = anchorAt(field, row);
  if (anchor) wake(field, anchor);
}

function setOverride(field: Field, row: number, goal: Vec | "here" | undefined): void {
  const { units } = field;
  if (goal === undefined && units.override[row] === MoveOverride.none) return;
  units.override[row] =
    goal === undefined ? MoveOverride.none : goal === "here" ? MoveOverride.held : MoveOverride.sent;
  units.stalled[row] = 0;
  clearDetour(field, row);
  if (goal === undefined || goal === "here") return;
  const spot = field.ground.nearestSpot(goal, units.radius[row]) ?? goal;
  units.goalX[row] = spot.x;
  units.goalY[row] = spot.y;
}

/** Sends a unit off its slot for its player, holds it where it is, or with null sends it back. */
export function setSteering(field: Field, row: number, steered: UnitRecord["steered"]): void {
  recordAt(field, row).steered = steered;
  refresh(field, row);
}
