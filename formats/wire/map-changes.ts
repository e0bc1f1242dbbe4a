import { dequal } from "dequal";

/** Entries that are new or different, and with null those that have gone. */
export type MapChanges<Key, Value> = [Key, Value | null][];

export function applyChanges<Key, Value>(table: Map<Key, Value>, changes: MapChanges<Key, Value>): void {
  for (const [key, value] of changes) {
    if (value === null) table.delete(key);
    else table.set(key, value);
  }
}

/** Brings a table up to date, and returns what that changed. */
export function replaceEntries<Key, Value>(
  table: Map<Key, Value>,
  entries: Iterable<[Key, Value]>,
): MapChanges<Key, Value> {
  const wanted = new Map(entries);
  const changes: MapChanges<Key, Value> = [];
  for (const key of table.keys()) if (!wanted.has(key)) changes.push([key, null]);
  for (const [key, value] of wanted) if (!dequal(table.get(key), value)) changes.push([key, value]);
  applyChanges(table, changes);
  return changes;
}
