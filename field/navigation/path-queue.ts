import type { Vec } from "../../model/vec.ts";
import type { FoundPath, Ground, Search } from "./ground.ts";

type Job = { from: Vec; to: Vec; radius: number; steps: number };

/** Path searches that wait their turn, first come first served, at most one for each key. */
export class PathQueue<Key> {
  /** Only the first has any steps. That is all that a snapshot needs: the search is run again to the same point. */
  readonly jobs = new Map<Key, Job>();
  private running: Search | undefined;

  constructor(private readonly ground: Ground) {}

  ask(key: Key, from: Vec, to: Vec, radius: number): void {
    this.cancel(key);
    this.jobs.set(key, { from, to, radius, steps: 0 });
  }

  cancel(key: Key): void {
    if (this.jobs.get(key)?.steps) this.restart();
    this.jobs.delete(key);
  }

  /** Throws away the work done so far, as when the ground has changed. */
  restart(): void {
    this.release();
    const [first] = this.jobs.values();
    if (first) first.steps = 0;
  }

  /** Hands back the running search's memory. */
  release(): void {
    this.running?.release();
    this.running = undefined;
  }

  /** Searches for about `budget` steps. `deliver` returns the steps that its own work was worth. */
  work(budget: number, deliver: (key: Key, path: FoundPath) => number): void {
    for (const [key, job] of this.jobs) {
      if (budget <= 0) return;
      const search = (this.running ??= this.resume(job));
      const used = search.advance(budget);
      job.steps += used;
      if (!search.found) return;
      const path = search.found;
      this.restart();
      this.jobs.delete(key);
      budget -= used + deliver(key, path);
    }
  }

  private resume({ from, to, radius, steps }: Job): Search {
    const search = this.ground.search(from, to, radius);
    if (steps > 0) search.advance(steps);
    return search;
  }
}
