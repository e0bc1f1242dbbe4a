import { fieldName } from "../../model/problems.ts";
import { quote } from "../../model/text.ts";
import { readSnapshot } from "../snapshot.ts";

type Difference = { path: PropertyKey[]; recorded: unknown; replayed: unknown };
type Saved = { state: { field: { records: ({ id: string } | null)[] } } };

/** The first value that differs between the states in two snapshots, in words. */
export function describeDifference(recorded: Uint8Array, replayed: Uint8Array): string | undefined {
  const [{ state }, { state: other }] = [recorded, replayed].map(readSnapshot) as Saved[];
  const difference = firstDifference(state, other, []);
  if (!difference) return undefined;
  const [, section, column, row] = difference.path;
  const unit =
    section === "units" || section === "records"
      ? state.field.records[Number(row) || Number(column) || 0]
      : null;
  const whose = unit ? ` (unit ${quote(unit.id)})` : "";
  return `${fieldName(difference.path)}${whose} was ${show(difference.recorded)}, and is ${show(difference.replayed)} in the replay`;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function firstDifference(recorded: unknown, replayed: unknown, path: PropertyKey[]): Difference | undefined {
  if (!isObject(recorded) || !isObject(replayed))
    return Object.is(recorded, replayed) ? undefined : { path: [...path], recorded, replayed };
  const isList = Array.isArray(recorded) || ArrayBuffer.isView(recorded);
  for (const key of new Set([...Object.keys(recorded), ...Object.keys(replayed)])) {
    path.push(isList ? Number(key) : key);
    const difference = firstDifference(recorded[key], replayed[key], path);
    path.pop();
    if (difference) return difference;
  }
}

const show = (value: unknown): string =>
  typeof value === "string"
    ? quote(value)
    : value === undefined
      ? "absent"
      : isObject(value)
        ? "present"
        : String(value);
