import { withCapacity } from "./dead-reckoning.ts";
import type { Sample } from "./sampler.ts";
import { FEED_COLUMNS, type FeedArrays } from "./source.ts";

const FREE = -1;

/**
 * The units that one side sees, in rows of their own. The battle's rows would show by their gaps how many units are
 * out of sight.
 */
export class SeenRows {
  units: Sample["units"] = [];
  /** The side's row of each unit that it sees. */
  readonly rowOf = new Map<string, number>();
  /** The battle's row for each of the side's. */
  private readonly sources: number[] = [];
  private readonly columns = Object.fromEntries(
    FEED_COLUMNS.map((column) => [column, new Float64Array(0)]),
  ) as Record<(typeof FEED_COLUMNS)[number], Float64Array>;

  /** `seen` has 1 for each of the battle's rows that is in sight, and is used up. */
  update({ units, numbers }: Sample, seen: Uint8Array): FeedArrays {
    const { sources, rowOf, columns } = this;
    let copy: Sample["units"][number][] | undefined;
    for (let row = 0; row < sources.length; row++) {
      const source = sources[row];
      const before = this.units[row];
      if (!before) continue;
      const now = seen[source] && units[source]?.id === before.id ? units[source] : null;
      if (now !== before) (copy ??= [...this.units])[row] = now;
      if (now) seen[source] = 0;
      else {
        sources[row] = FREE;
        rowOf.delete(before.id);
      }
    }

    const newcomers: { source: number; id: string }[] = [];
    for (let source = seen.indexOf(1); source >= 0; source = seen.indexOf(1, source + 1))
      newcomers.push({ source, id: units[source]?.id ?? "" });
    // By id, since the order of the battle's rows depends on who has died elsewhere.
    newcomers.sort((one, other) => one.id.length - other.id.length || (one.id < other.id ? -1 : 1));
    let row = 0;
    for (const { source, id } of newcomers) {
      while (row < sources.length && sources[row] !== FREE) row++;
      sources[row] = source;
      rowOf.set(id, row);
      (copy ??= [...this.units])[row] = units[source];
    }
    this.units = copy ?? this.units;

    for (const column of FEED_COLUMNS) {
      const into = (columns[column] = withCapacity(columns[column], sources.length));
      gather(numbers[column], sources, into);
    }
    return { rows: sources.length, ...columns };
  }
}

function gather(from: Float64Array, sources: readonly number[], into: Float64Array): void {
  for (let row = 0; row < sources.length; row++) into[row] = sources[row] === FREE ? 0 : from[sources[row]];
}
