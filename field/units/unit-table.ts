import { assertDefined } from "../../model/assert.ts";
import type { Pose, Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import type { Anchor } from "../movement/anchor.ts";
import { wake } from "../movement/sleep.ts";
import { stopDead } from "../movement/weight.ts";
import { COLUMNS, enlarge } from "./columns.ts";
import type { UnitRecord } from "./record.ts";

export const rowOf = (field: Field, unit: string): number => assertDefined(field.rows.get(unit), "a unit");
export const recordAt = (field: Field, row: number): UnitRecord => assertDefined(field.records[row], "a row");
export const positionAt = ({ units }: Field, row: number): Vec => ({ x: units.x[row], y: units.y[row] });
export const intentAt = ({ units }: Field, row: number): Vec => ({
  x: units.intentX[row],
  y: units.intentY[row],
});
export const facingAt = (field: Field, row: number): Vec => {
  const reported = field.reportedFacings.get(row);
  return reported ? { ...reported } : intendedFacingAt(field, row);
};
export const intendedFacingAt = ({ units }: Field, row: number): Vec => ({
  x: units.facingX[row],
  y: units.facingY[row],
});
export const anchorOf = (field: Field, squad: string): Anchor =>
  assertDefined(field.anchors.get(squad), "a squad's anchor");

/** Every unit's row, in order. The order of `field.rows` depends on history, which a restored battle does not share. */
export function liveRows({ records }: Field): number[] {
  const rows: number[] = [];
  records.forEach((record, row) => record && rows.push(row));
  return rows;
}

export const recordOf = (field: Field, unit: string | null | undefined): UnitRecord | undefined =>
  field.records[field.rows.get(unit ?? "") ?? -1] ?? undefined;

export function anchorAt(field: Field, row: number): Anchor | undefined {
  const { squad } = recordAt(field, row);
  return squad === null ? undefined : field.anchors.get(squad);
}

/** Gives a unit a row. Its size and speed are set by `refresh`. */
export function addRow(field: Field, record: UnitRecord, at: Vec, facing: Vec): number {
  const row = field.freeRows.pop() ?? field.records.length;
  if (row === field.units.x.length) field.units = enlarge(field.units, row + Math.max(64, row >> 4));
  const { units } = field;
  field.records[row] = record;
  field.staleRows?.add(row);
  field.rosterVersion++;
  field.rows.set(record.id, row);
  units.x[row] = units.intentX[row] = at.x;
  units.y[row] = units.intentY[row] = at.y;
  units.facingX[row] = units.lookX[row] = facing.x;
  units.facingY[row] = units.lookY[row] = facing.y;
  units.place[row] = -1;
  if (field.unitGrid?.hasRoomFor(row)) field.unitGrid.insert(row, at.x, at.y);
  else field.unitGrid = null;
  return row;
}

/** Frees the row of a unit that has left its squad. */
export function removeRow(field: Field, row: number): void {
  const { id } = recordAt(field, row);
  field.modifiers.removeAll("unit", id);
  field.rows.delete(id);
  field.rosterVersion++;
  field.records[row] = null;
  field.freeRows.push(row);
  clearDetour(field, row);
  field.adjustments.delete(row);
  field.reportedFacings.delete(row);
  for (const column of COLUMNS) field.units[column][row] = 0;
  field.contacts.stepsLeft = 0;
  field.unitGrid = null;
}

/** Has a unit make for a point on the way to its place. */
export function headFor({ units }: Field, row: number, via: Vec): true {
  units.detouring[row] = 1;
  units.viaX[row] = via.x;
  units.viaY[row] = via.y;
  return true;
}

/** Drops a unit's own path, and the search for one. */
export function clearDetour(field: Field, row: number): void {
  field.units.detouring[row] = 0;
  field.detours.delete(row);
  field.memberSearches.cancel(row);
}

/** Puts a unit, and the mount that it rides, at a point. */
export function putAt(field: Field, row: number, x: number, y: number): void {
  const { units } = field;
  if (units.x[row] === x && units.y[row] === y) return;
  units.x[row] = x;
  units.y[row] = y;
  units.room[row] = 0;
  field.unitGrid = null;
  field.contacts.stepsLeft = 0;
  const anchor = anchorAt(field, row);
  if (anchor) wake(field, anchor);
}

/** Moves a unit in one go, and reports it. */
export function teleport(field: Field, row: number, to: Vec): void {
  const from = positionAt(field, row);
  field.reports.push({ type: "teleported", unit: recordAt(field, row).id, from, to: { ...to } });
  putAt(field, row, to.x, to.y);
  stopDead(field.units, row);
  field.staleRows?.add(row);
  clearDetour(field, row);
}

/** The mean position of one or more units. */
export function meanPosition({ units: { x, y } }: Field, rows: readonly number[]): Vec {
  let sumX = 0;
  let sumY = 0;
  for (const row of rows) {
    sumX += x[row];
    sumY += y[row];
  }
  return { x: sumX / rows.length, y: sumY / rows.length };
}

export const poseAt = (field: Field, row: number): Pose => ({
  at: positionAt(field, row),
  facing: facingAt(field, row),
});
