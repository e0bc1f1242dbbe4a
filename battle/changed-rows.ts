import type { Field } from "../field/field.ts";
import type { AppliedModifier } from "../field/units/modifier-table.ts";
import { isRiding } from "../field/units/modifiers.ts";
import type { UnitRecord } from "../field/units/record.ts";
import { anchorAt } from "../field/units/unit-table.ts";

/** A record is changed in place, so what it held is copied. A list of modifiers never is. */
type Noted = Pick<UnitRecord, "squad" | "side" | "role"> & {
  record: UnitRecord;
  riding: boolean;
  hasIntent: boolean;
  own: readonly AppliedModifier[];
  shared: readonly AppliedModifier[];
};

const hasIntent = (field: Field, row: number): boolean => (anchorAt(field, row)?.slotCount ?? 0) > 0;

function isAsNoted(field: Field, row: number, noted: Noted | undefined): boolean {
  const record = field.records[row];
  if (!record || !noted) return !record && !noted;
  return (
    record === noted.record &&
    record.squad === noted.squad &&
    record.side === noted.side &&
    record.role === noted.role &&
    isRiding(record) === noted.riding &&
    hasIntent(field, row) === noted.hasIntent &&
    field.modifiers.on("unit", record.id) === noted.own &&
    field.modifiers.on("squad", record.squad) === noted.shared
  );
}

/** Gives a function that lists the rows that differ from what they were at its last call. */
export function trackChanges(field: Field): () => number[] {
  const noted: (Noted | undefined)[] = [];
  return () => {
    const { records } = field;
    const changed: number[] = [];
    for (let row = 0; row < Math.max(records.length, noted.length); row++) {
      const record = records[row];
      if (isAsNoted(field, row, noted[row])) continue;
      changed.push(row);
      noted[row] = record
        ? {
            record,
            squad: record.squad,
            side: record.side,
            role: record.role,
            riding: isRiding(record),
            hasIntent: hasIntent(field, row),
            own: field.modifiers.on("unit", record.id),
            shared: field.modifiers.on("squad", record.squad),
          }
        : undefined;
    }
    return changed;
  };
}
