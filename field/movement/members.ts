import type { Definition } from "../../model/definition.ts";
import type { Member } from "../../model/member.ts";
import type { Pose } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { refresh } from "../units/modifiers.ts";
import { anchorOf, clearDetour, recordAt, rowOf } from "../units/unit-table.ts";
import { Anchor } from "./anchor.ts";
import { wake } from "./sleep.ts";
import { stopDead } from "./weight.ts";

/** Who is in a squad, and on which side. */
export type Membership = { id: string; side: string; formation: number; members: readonly Member[] };

/** Puts a new squad's anchor on the field, with no members and no slots. */
export function addAnchor(
  field: Field,
  id: string,
  side: string,
  pose: Pose,
  response: Definition["response"],
): void {
  const { figures, movement } = field.settings;
  const anchor = new Anchor(id, field.nextSerial++, side, pose);
  anchor.arrivalRadius = response?.arrivalRadius ?? figures.arrivalRadius;
  anchor.catchUpSpeed = response?.catchUpSpeed ?? Infinity;
  anchor.facesTravel = response?.facing !== "formation";
  anchor.walks = movement === "builtin";
  field.anchors.set(id, anchor);
}

export function removeAnchor(field: Field, anchor: Anchor): void {
  wake(field, anchor);
  field.awake.delete(anchor);
  field.claims.set(anchor, null);
  field.squadSearches.cancel(anchor.id);
  field.modifiers.removeAll("squad", anchor.id);
  field.anchors.delete(anchor.id);
}

/** Gives a squad to a host's driver, or back to the battle's default mover. */
export function setDriven(field: Field, anchor: Anchor, isDriven: boolean): void {
  anchor.walks = !isDriven && field.settings.movement === "builtin";
  for (const row of anchor.rows) field.reportedFacings.delete(row);
  if (isDriven) for (const row of anchor.rows) stopDead(field.units, row);
  wake(field, anchor);
}

/** Copies a squad's members into its anchor and their rows. Returns who has joined and who has left. */
export function setMembers(
  field: Field,
  now: Membership,
  before: readonly Member[],
): { joined: string[]; left: string[] } {
  const anchor = anchorOf(field, now.id);
  wake(field, anchor);
  const oldRows = anchor.rows;
  const hasChangedSide = anchor.side !== now.side;
  if (oldRows.length === 0 || now.members.length === 0 || hasChangedSide) field.squadsBySide = null;
  anchor.side = now.side;
  anchor.rows = now.members.map(({ id }, index) =>
    id === before[index]?.id ? oldRows[index] : rowOf(field, id),
  );

  const joined: string[] = [];
  now.members.forEach((member, index) => {
    const row = anchor.rows[index];
    const record = recordAt(field, row);
    record.role = member.role;
    record.side = now.side;
    record.formation = now.formation;
    if (member.slot !== null && member.slot < anchor.slotCount) field.units.place[row] = member.slot;
    if (record.squad === now.id) return;
    record.squad = now.id;
    joined.push(member.id);
    refresh(field, row);
  });

  const left: string[] = [];
  if (oldRows.length + joined.length > anchor.rows.length) {
    const staying = new Set(anchor.rows);
    for (const row of oldRows) if (!staying.has(row)) left.push(release(field, row));
  }
  if (joined.length + left.length > 0) anchor.laidOutFor = 0;
  if (joined.length + left.length > 0 || hasChangedSide) field.rosterVersion++;
  return { joined, left };
}

function release(field: Field, row: number): string {
  const { units } = field;
  const record = recordAt(field, row);
  record.squad = null;
  if (record.steered === "here") record.steered = null;
  units.place[row] = -1;
  units.shouldMove[row] = units.intentSpeed[row] = units.stepX[row] = units.stepY[row] = 0;
  stopDead(units, row);
  field.reportedFacings.delete(row);
  clearDetour(field, row);
  refresh(field, row);
  return record.id;
}
