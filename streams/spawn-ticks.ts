import { filter, map, pipe, type OperatorFunction } from "rxjs";
import { InputError } from "../model/input-error.ts";

/** Something that waits to spawn. */
export type Queued = {
  id: string;
  /** The tick from which it may spawn. In the lobby, it counts from the start. */
  due: number;
  /** A reinforcement does not hold up the end of the spawn phase. */
  reinforcement?: boolean;
};

/** Who spawns when: by due tick, and then in the order in which they were added. */
export class SpawnQueue<Entry extends Queued> {
  private queue: Entry[] = [];
  private readonly ids = new Set<string>();
  private firstWave = 0;

  get entries(): readonly Entry[] {
    return this.queue;
  }

  get holdsSpawnPhase(): boolean {
    return this.firstWave > 0;
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  isDue(tick: number): boolean {
    return this.queue.length > 0 && this.queue[0].due <= tick;
  }

  add(entries: readonly Entry[]): void {
    let inOrder = true;
    for (const entry of entries) {
      inOrder &&= entry.due >= (this.queue.at(-1)?.due ?? 0);
      this.queue.push(entry);
      this.ids.add(entry.id);
      if (!entry.reinforcement) this.firstWave++;
    }
    if (!inOrder) this.queue.sort((a, b) => a.due - b.due);
  }

  postpone(ticks: number): void {
    for (const entry of this.queue) entry.due += ticks;
  }

  cancel(isCancelled: (entry: Entry) => boolean): Entry[] {
    const cancelled = this.forget(this.queue.filter(isCancelled));
    if (cancelled.length > 0) this.queue = this.queue.filter((entry) => this.ids.has(entry.id));
    return cancelled;
  }

  take(tick: number, most: number): Entry[] {
    let count = 0;
    while (count < most && count < this.queue.length && this.queue[count].due <= tick) count++;
    return this.forget(this.queue.splice(0, count));
  }

  private forget(entries: Entry[]): Entry[] {
    for (const entry of entries) {
      this.ids.delete(entry.id);
      if (!entry.reinforcement) this.firstWave--;
    }
    return entries;
  }
}

/** For each tick in which anyone is due, those who spawn in it: at most `perTick`, taken off the queue. */
export function spawnTicks<Entry extends Queued>(
  queue: SpawnQueue<Entry>,
  perTick: number,
): OperatorFunction<number, Entry[]> {
  if (!Number.isInteger(perTick) || perTick < 1)
    throw new InputError("spawnTicks: perTick must be a whole number, from 1");
  return pipe(
    filter((tick) => queue.isDue(tick)),
    map((tick) => queue.take(tick, perTick)),
  );
}
