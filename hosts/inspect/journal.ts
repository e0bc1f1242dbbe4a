import { filter, map, merge, type Observable } from "rxjs";
import { MOST_ENTRIES, type Entry } from "../../formats/inspection.ts";
import type { Battle } from "../../index.ts";

/** All that a battle tells of itself. One entry for each spawn tick stands for its `unit.spawned` events. */
export function entriesOf(battle: Battle): Observable<Entry> {
  const squadsOf = (units: string[]): string[] => [
    ...new Set(units.flatMap((unit) => battle.unit(unit)?.squad ?? [])),
  ];
  return merge<Entry[]>(
    battle.events$.pipe(filter(({ type }) => type !== "unit.spawned")),
    battle.transitions$.pipe(map((transition) => ({ type: "transition", ...transition }))),
    battle.orders$.pipe(map((order) => ({ type: "order", ...order }))),
    battle.retryWindows$.pipe(map((attempt) => ({ type: "retry", ...attempt }))),
    battle.spawnTicks$.pipe(
      map(({ tick, units }) => ({ type: "spawnTick", tick, count: units.length, squads: squadsOf(units) })),
    ),
  );
}

/** The latest entries of the timeline, numbered from 1. */
export class Journal {
  private readonly ring: Entry[] = [];
  /** The number of the last entry. */
  through = 0;

  add(entry: Entry): void {
    this.ring[this.through++ % MOST_ENTRIES] = entry;
  }

  /** Those that follow the entry numbered `known`, as far as they are still kept. */
  after(known: number): Entry[] {
    const start = Math.max(known, this.through - MOST_ENTRIES);
    return Array.from({ length: this.through - start }, (_, at) => this.ring[(start + at) % MOST_ENTRIES]);
  }
}
