import type { Positions } from "../../model/driver.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, invalid, overLimit, refuse, type Refusal, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "./columns.ts";
import { refuseFacings, reportFacings } from "./facings.ts";
import { refresh } from "./modifiers.ts";
import { putAt, recordAt, teleport } from "./unit-table.ts";

export const isCoordinate = (value: unknown): boolean =>
  typeof value === "number" && Math.abs(value) <= LIMITS.coordinate;

/** Puts units where the host's mover says that they are, or refuses them all. */
export function setPositions(field: Field, positions: Positions): Result {
  const refusal = refusePositions(field, positions) ?? refuseFacings(positions);
  if (refusal) return refusal;
  reportFacings(field, positions);
  const { x, y, rows } = positions;
  const mindsWalls = field.settings.movement === "builtin" && !field.ground.isOpen;
  if (!rows && !mindsWalls && moveSquads(field, x, y) === field.rows.size) return accept();
  for (let index = 0; index < x.length; index++) {
    const row = rows ? rows[index] : index;
    if (field.units.x[row] === x[index] && field.units.y[row] === y[index]) continue;
    const record = field.records[row];
    if (!record) continue;
    // Adding 0 turns -0 into 0, so that a request means the same after a trip through JSON.
    const at = { x: x[index] + 0, y: y[index] + 0 };
    reportPosition(field, row, at);
  }
  return accept();
}

/** Takes a position from the host as it is, unless the built-in walker moves the unit and it lies in a wall. */
export function reportPosition(field: Field, row: number, at: Vec): void {
  const isWalled = field.settings.movement === "builtin" && !field.ground.isWalkable(at.x, at.y);
  const { x, y } = (isWalled && field.ground.nearestSpot(at, field.units.radius[row])) || at;
  putAt(field, row, x, y);
}

/** The quick way for members, whom it counts: the first who has moved wakes the squad, and the rest are only written. */
function moveSquads(field: Field, toX: ArrayLike<number>, toY: ArrayLike<number>): number {
  const { x, y, room } = field.units;
  let members = 0;
  for (const { rows } of field.anchors.values()) {
    members += rows.length;
    let isAwake = false;
    for (let member = 0; member < rows.length; member++) {
      const row = rows[member];
      if (x[row] === toX[row] && y[row] === toY[row]) continue;
      if (!isAwake) putAt(field, row, toX[row], toY[row]);
      isAwake = true;
      x[row] = toX[row] + 0;
      y[row] = toY[row] + 0;
      room[row] = 0;
    }
  }
  return members;
}

function refusePositions(field: Field, { x, y, rows }: Positions): Refusal | undefined {
  const count = (rows ?? field.records).length;
  if (x.length !== count || y.length !== count)
    return invalid(`x and y have ${x.length} and ${y.length} numbers; give one for each of ${count} rows`);
  for (let index = 0; rows && index < count; index++) {
    if (!Number.isInteger(rows[index]) || !field.records[rows[index]])
      return refuse("unknown", `rows[${index}]: no unit is in that row`);
  }
  for (let index = 0; index < count; index++) {
    if (isCoordinate(x[index]) && isCoordinate(y[index])) continue;
    const row = rows ? rows[index] : index;
    if (!field.records[row]) continue;
    const [axis, value] = isCoordinate(x[index]) ? ["y", y[index]] : ["x", x[index]];
    const where = `${axis}[${index}], for unit ${quote(recordAt(field, row).id)}`;
    return Number.isFinite(value)
      ? overLimit(`${where}: past the limit of ±${LIMITS.coordinate} m`)
      : invalid(`${where}: must be a finite number`);
  }
}

/** Teleports a unit with its mount, ridden or not, and has it forget where it was going. */
export function placeAt(field: Field, row: number, { at, facing }: Pose): void {
  const { units } = field;
  const record = recordAt(field, row);
  teleport(field, row, at);
  field.reportedFacings.delete(row);
  units.intentX[row] = at.x;
  units.intentY[row] = at.y;
  units.facingX[row] = facing.x;
  units.facingY[row] = facing.y;
  if (record.mount?.at) record.mount.at = { ...at };
  if (record.steered !== "here") record.steered = null;
  if (units.override[row] !== MoveOverride.none) refresh(field, row);
}
