import { filter, map, merge, type Observable } from "rxjs";
import { MAX_ENTRIES, type TimelineEntry } from "../../formats/inspector-protocol.ts";
import type { Battle } from "../../index.ts";

/** All of a battle's streams as one. A spawn tick's entry replaces its `unit.spawned` events, and hits would crowd out the rest. */
export function entriesOf(battle: Battle): Observable<TimelineEntry> {
  const squadsOf = (units: string[]): string[] => [
    ...new Set(units.flatMap((unit) => battle.unit(unit)?.squad ?? [])),
  ];
  return merge<TimelineEntry[]>(
    battle.events$.pipe(filter(({ type }) => type !== "unit.spawned" && type !== "unit.hit")),
    battle.transitions$.pipe(map((transition) => ({ type: "transition", ...transition }))),
    battle.orders$.pipe(map((order) => ({ type: "order", ...order }))),
    battle.retryWindows$.pipe(map((attempt) => ({ type: "retry", ...attempt }))),
    battle.spawnTicks$.pipe(
      map(({ tick, units }) => ({ type: "spawnTick", tick, count: units.length, squads: squadsOf(units) })),
    ),
  );
}

/** The latest entries of the timeline, numbered from 1. */
export class EventLog {
  private readonly ring: TimelineEntry[] = [];
  /** The number of the last entry. */
  through = 0;

  add(entry: TimelineEntry): void {
    this.ring[this.through++ % MAX_ENTRIES] = entry;
  }

  /** Those that follow the entry numbered `known`, as far as they are still kept. */
  after(known: number): TimelineEntry[] {
    const start = Math.max(known, this.through - MAX_ENTRIES);
    return Array.from({ length: this.through - start }, (_, at) => this.ring[(start + at) % MAX_ENTRIES]);
  }
}
