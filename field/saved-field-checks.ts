import { LIMITS } from "../model/limits.ts";
import { Anchor, type Route } from "./movement/anchor.ts";
import type { SavedField } from "./saved-field.ts";
import { COLUMNS, createUnits } from "./units/columns.ts";
import type { UnitRecord } from "./units/record.ts";

function need(holds: boolean, otherwise: string): void {
  if (!holds) throw new RangeError(otherwise);
}

/** Whether every field of `sample` that is not null is there, and of the same kind. */
const isShapedLike = (value: unknown, sample: unknown): boolean => {
  if (sample === null || sample === undefined) return true;
  if (typeof sample !== "object") return typeof value === typeof sample && value === value;
  if ((value as object | null)?.constructor !== sample.constructor) return false;
  if (sample.constructor !== Object) return true;
  for (const key in sample) if (!isShapedLike((value as never)[key], (sample as never)[key])) return false;
  return true;
};

// Nothing stands this far out, and grids of neighbours would grow with the distance.
const isNear = (metres: number): boolean => Math.abs(metres) <= 10 * LIMITS.coordinate;

const RECORD = {
  id: "",
  side: "",
  formation: 0,
  role: "",
  troop: "",
  tags: [],
} satisfies Partial<Record<keyof UnitRecord, unknown>>;
const POINT = { x: 0, y: 0 };
const ROUTE = { ordered: { to: POINT }, to: POINT, path: [] } satisfies Partial<Record<keyof Route, unknown>>;

/** Throws a RangeError where a saved field's rows, squads and arrays do not fit together. */
export function checkSavedField(saved: SavedField): void {
  const { units, records, freeRows, anchors, pairs } = saved;
  const kinds = createUnits(0);
  for (const column of COLUMNS) {
    const fits = isShapedLike(units[column], kinds[column]) && units[column].length === records.length;
    need(fits, `units.${column} does not have a number for each row`);
  }
  const places = [units.x, units.y, units.intentX, units.intentY, units.radius, units.speedLimit];
  need(
    places.every((column) => column.every(isNear)),
    "a unit is nowhere",
  );
  const isHeld = (row: number): boolean => Number.isInteger(row) && Boolean(records[row]);
  const living = records.filter((record) => record !== null);
  need(
    living.every((record) => isShapedLike(record, RECORD)),
    "a unit's record is incomplete",
  );
  need(new Set(living.map(({ id }) => id)).size === living.length, "two units have one id");
  const areFree = freeRows.every((row) => records[row] === null);
  need(areFree && new Set(freeRows).size + living.length === records.length, "the free rows are wrong");
  need(pairs instanceof Int32Array && pairs.every(isHeld), "a contact names no unit");
  for (const byRow of [saved.memberSearches, saved.detours, saved.adjustments, saved.reportedFacings])
    need(
      byRow.every(([row]) => isHeld(row)),
      "a path or a modifier belongs to no unit",
    );

  const sample = { ...new Anchor("", 0, "", { at: POINT, facing: POINT }) };
  const isWhole = (anchor: Anchor): boolean =>
    isShapedLike(anchor, sample) &&
    (anchor.route === null ? !anchor.march && !anchor.arrival : isShapedLike(anchor.route, ROUTE)) &&
    [anchor.x, anchor.y].every(isNear) &&
    anchor.offsets.every(isNear) &&
    anchor.rows.every((row) => isHeld(row) && records[row]?.squad === anchor.id);
  need(anchors.every(isWhole), "a squad's slots or members are wrong");
  const members = anchors.flatMap((anchor) => anchor.rows);
  const enrolled = living.filter((record) => record.squad !== null).length;
  need(
    new Set(members).size === members.length && members.length === enrolled,
    "a unit is in no squad, or in two",
  );
}
