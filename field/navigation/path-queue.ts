import { distance, type Vec } from "../../model/vec.ts";
import type { FoundPath, Ground, Search } from "./ground.ts";

/** `steps` is how far its search has come. `lost` counts those that it took before it had to begin again. */
export type Job = { from: Vec; to: Vec; radius: number; halfWidth?: number; steps: number; lost?: number };

/** Metres. Of searches that have not begun, those for a shorter move go first. */
const SHORT_MOVE = 30;

/** Steps in one turn: enough for most short moves. */
const TURN = 500;

/** Budgets' worth of steps that the oldest search may take again in a tick. Its patches are known by then, so they are cheap. */
const CATCH_UP = 5;

/**
 * Path searches that share a budget, at most one for each key. Half goes to the oldest, so that every search ends, and
 * the rest in turns to those that have had least, so that a short one never waits for a long one.
 */
export class PathQueue<Key> {
  /** Oldest first. That is all that a snapshot needs: each search is run again to the same point. */
  readonly jobs = new Map<Key, Job>();
  private readonly running = new Map<Key, Search>();

  constructor(private readonly ground: Ground) {}

  /** `halfWidth` is given for a squad. See `Ground`. */
  ask(key: Key, from: Vec, to: Vec, radius: number, halfWidth?: number): void {
    this.cancel(key);
    this.jobs.set(key, { from, to, radius, ...(halfWidth !== undefined && { halfWidth }), steps: 0 });
  }

  cancel(key: Key): void {
    this.running.get(key)?.release();
    this.running.delete(key);
    this.jobs.delete(key);
  }

  /** Throws away the work done so far, as when the ground has changed. */
  restart(): void {
    this.release();
    for (const job of this.jobs.values()) [job.lost, job.steps] = [(job.lost ?? 0) + job.steps, 0];
  }

  /** Hands back the running searches' memory. */
  release(): void {
    for (const search of this.running.values()) search.release();
    this.running.clear();
  }

  /** Searches for about `budget` steps. `deliver` returns the steps that its own work was worth. */
  work(budget: number, deliver: (key: Key, path: FoundPath, job: Job) => number): void {
    const serve = (key: Key, job: Job, steps: number): number => {
      const search = this.running.get(key) ?? this.resume(key, job);
      const used = search.advance(steps);
      job.steps += used;
      const path = search.found;
      if (!path) return used;
      this.cancel(key);
      // A search takes only whole steps, so a fraction that was left over could never be spent.
      return used + Math.ceil(deliver(key, path, job));
    };
    // Ground that keeps changing must not keep a long search from ending.
    const [oldest] = this.jobs;
    const behind = oldest ? (oldest[1].lost ?? 0) - oldest[1].steps : 0;
    if (behind > 0) serve(...oldest, Math.min(behind, CATCH_UP * budget));
    // Each half is spent even if setting a squad off has overspent the other.
    let left = Math.ceil(budget / 2);
    for (const [key, job] of this.jobs) {
      if (left <= 0) break;
      left -= serve(key, job, left);
    }
    left = Math.max(left + Math.floor(budget / 2), Math.min(TURN, Math.floor(budget / 2)));
    const rank = ({ steps, lost = 0, from, to }: Job): number =>
      steps + lost + (distance(from, to) < SHORT_MOVE ? 0 : 1);
    while (left > 0 && this.jobs.size > 0) {
      for (const [key, job] of [...this.jobs].sort(([, a], [, b]) => rank(a) - rank(b))) {
        if (left > 0 && this.jobs.get(key) === job) left -= serve(key, job, Math.min(left, TURN));
      }
    }
  }

  private resume(key: Key, { from, to, radius, halfWidth, steps }: Job): Search {
    const search = this.ground.search(from, to, radius, halfWidth);
    if (steps > 0) search.advance(steps);
    this.running.set(key, search);
    return search;
  }
}
