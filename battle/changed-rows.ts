import type { Field } from "../field/field.ts";
import { isRiding } from "../field/units/modifiers.ts";
import type { UnitRecord } from "../field/units/record.ts";

/** A record is changed in place, so what it held is copied. */
type Noted = Pick<UnitRecord, "squad" | "side" | "role"> & { record: UnitRecord; riding: boolean };

function isAsNoted(record: UnitRecord | null | undefined, noted: Noted | undefined): boolean {
  if (!record || !noted) return !record && !noted;
  return (
    record === noted.record &&
    record.squad === noted.squad &&
    record.side === noted.side &&
    record.role === noted.role &&
    isRiding(record) === noted.riding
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
      if (isAsNoted(record, noted[row])) continue;
      changed.push(row);
      noted[row] = record
        ? { record, squad: record.squad, side: record.side, role: record.role, riding: isRiding(record) }
        : undefined;
    }
    return changed;
  };
}
