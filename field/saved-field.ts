import type { SidePair } from "../model/relation.ts";
import type { Obstacle } from "../model/terrain.ts";
import type { Vec } from "../model/vec.ts";
import type { DetourPath, Field } from "./field.ts";
import { Anchor, poseOf } from "./movement/anchor.ts";
import type { PathQueue } from "./navigation/path-queue.ts";
import { COLUMNS, enlarge, type Units } from "./units/columns.ts";
import type { Adjustment, AppliedModifier } from "./units/modifier-table.ts";
import type { UnitRecord } from "./units/record.ts";
import { anchorOf } from "./units/unit-table.ts";

type Jobs<Key> = PathQueue<Key>["jobs"] extends Map<Key, infer Job> ? [Key, Job][] : never;

/** All of a field that decides its next tick. It shares arrays with the field, so it must be encoded at once. */
export type SavedField = {
  units: Units;
  records: (UnitRecord | null)[];
  freeRows: number[];
  anchors: Anchor[];
  nextSerial: number;
  awake: string[];
  pairs: Int32Array;
  stepsLeft: number;
  squadSearches: Jobs<string>;
  memberSearches: Jobs<number>;
  detours: [number, DetourPath][];
  reportedFacings: [number, Vec][];
  obstacles: Obstacle[];
  relations: SidePair[];
  modifiers: AppliedModifier[];
  adjustments: [number, Adjustment][];
};

export function saveField(field: Field): SavedField {
  const { records, contacts } = field;
  return {
    units: Object.fromEntries(
      COLUMNS.map((column) => [column, field.units[column].subarray(0, records.length)]),
    ) as Units,
    records,
    freeRows: field.freeRows,
    anchors: [...field.anchors.values()],
    nextSerial: field.nextSerial,
    awake: [...field.awake].map((anchor) => anchor.id),
    pairs: contacts.pairs.subarray(0, contacts.stepsLeft > 0 ? contacts.count : 0),
    stepsLeft: contacts.stepsLeft,
    squadSearches: [...field.squadSearches.jobs],
    memberSearches: [...field.memberSearches.jobs],
    detours: [...field.detours],
    reportedFacings: [...field.reportedFacings],
    obstacles: [...field.obstacles.values()],
    relations: field.relations.list(),
    modifiers: [...field.modifiers.byId.values()],
    adjustments: [...field.adjustments],
  };
}

/** Fills a new field with what `checkSavedField` has passed. */
export function restoreField(field: Field, saved: SavedField): void {
  field.units = enlarge(saved.units, Math.max(64, saved.records.length));
  field.records = saved.records;
  field.freeRows = saved.freeRows;
  saved.records.forEach((record, row) => record && field.rows.set(record.id, row));

  field.nextSerial = saved.nextSerial;
  for (const data of saved.anchors) {
    // Built by its constructor, an anchor has the layout in memory that the hot loops are compiled for.
    const anchor = Object.assign(new Anchor(data.id, data.serial, data.side, poseOf(data)), data);
    field.anchors.set(anchor.id, anchor);
    field.claims.set(anchor, anchor.claim);
  }
  for (const id of saved.awake) field.awake.add(anchorOf(field, id));
  field.asleep.load(
    [...field.anchors.values()].filter((anchor) => !field.awake.has(anchor) && anchor.rows.length > 0),
  );
  Object.assign(field.contacts, {
    pairs: saved.pairs,
    count: saved.pairs.length,
    stepsLeft: saved.stepsLeft,
  });

  for (const obstacle of saved.obstacles) field.obstacles.set(obstacle.id, obstacle);
  field.ground.setObstacles(saved.obstacles);
  for (const [squad, job] of saved.squadSearches) field.squadSearches.jobs.set(squad, job);
  for (const [row, job] of saved.memberSearches) field.memberSearches.jobs.set(row, job);
  for (const [row, way] of saved.detours) field.detours.set(row, way);
  for (const { a, b, relation } of saved.relations) field.relations.set(a, b, relation);
  for (const [row, facing] of saved.reportedFacings) field.reportedFacings.set(row, facing);
  for (const applied of saved.modifiers) field.modifiers.add(applied);
  for (const [row, adjustment] of saved.adjustments) field.adjustments.set(row, adjustment);
}
