import FlatQueue from "flatqueue";
import type { Vec } from "../../model/vec.ts";
import { ACROSS, DOWN } from "./disc.ts";
import { pairKey } from "./patch-cache.ts";
import { SHIFT, SIDE, squareIndex, SQUARES } from "./patch.ts";
import type { Slowness } from "./slowness.ts";
import type { Square, Waypoints } from "./waypoints.ts";

/** A path may be this many times the shortest. The slack stops A* from filling open ground with near ties. */
const HEURISTIC_WEIGHT = 1.04;

// A square's mark: the way that it was entered by in the low three bits, and these.
const WAY = 7;
const SEED = 8;
const SEEN = 16;
const VISITED = 32;

/** A frontier's notes on one patch. Only patches that it touches have any. */
type Page = {
  /** Its first square's number in the queue. */
  first: number;
  column: number;
  row: number;
  links: Int16Array;
  /** Where its squares' costs and marks are. */
  costs: Float32Array;
  marks: Uint8Array;
  /** 0 until it is known. Undefined where ground has no speeds. */
  slowness: Float32Array | undefined;
  isBarred: boolean;
  neighbours: (Page | undefined)[];
};

/** `within` holds the keys of the only patches that a frontier may enter. */
export type FrontierRules = { slowness?: Slowness; within?: ReadonlySet<number> };

/** Search steps that a patch is worth, and a square beside a wall: what they cost when nothing is known of them yet. */
const STEPS_PER_PATCH = 24;
const MOST_STEPS_PER_PATCH = 200;
const STEPS_BESIDE_WALL = 2;

const NO_LINKS = new Int16Array(SQUARES);

/** Spreads over waypoints from some seeds: evenly, or as A* once it is aimed. */
export class Frontier {
  /** The square last visited. */
  column = 0;
  row = 0;
  /** Its distance from the seeds along the links, in squares. */
  cost = 0;
  /** Search steps that its work so far is worth. */
  steps = 0;
  private readonly queue = new FlatQueue<number>();
  private readonly pages: Page[] = [];
  private readonly pageAt = new Map<number, Page>();
  private aimColumn = 0;
  private aimRow = 0;
  private heuristicWeight = 0;

  constructor(
    private readonly waypoints: Waypoints,
    seeds: readonly (Square & { metres?: number })[],
    private readonly rules: FrontierRules = {},
  ) {
    for (const { column, row, metres = 0 } of seeds) {
      this.offer(this.page(column, row), column, row, metres / waypoints.walls.square, SEED);
    }
  }

  /** Heads for a point from now on. Returns how many waiting squares it had to sort again. */
  aim(at: Vec): number {
    this.aimColumn = this.waypoints.walls.columnOf(at.x);
    this.aimRow = this.waypoints.walls.rowOf(at.y);
    this.heuristicWeight = HEURISTIC_WEIGHT * (this.rules.slowness?.least ?? 1);
    const waiting = this.queue.ids.slice(0, this.queue.length);
    this.queue.clear();
    for (const id of waiting) {
      const page = this.pages[id >> (2 * SHIFT)];
      const index = id - page.first;
      const left = this.estimate(page.column + (index & (SIDE - 1)), page.row + (index >> SHIFT));
      this.queue.push(id, page.costs[index] + left);
    }
    return waiting.length;
  }

  /** Visits the next square. False once every square that can be reached has been. */
  visit(): boolean {
    for (let id = this.queue.pop(); id !== undefined; id = this.queue.pop()) {
      const page = this.pages[id >> (2 * SHIFT)];
      const index = id - page.first;
      if (page.marks[index] & VISITED) continue;
      page.marks[index] |= VISITED;
      const column = (this.column = page.column + (index & (SIDE - 1)));
      const row = (this.row = page.row + (index >> SHIFT));
      const cost = (this.cost = page.costs[index]);
      const links = page.links[index] < 0 ? this.waypoints.links(column, row) : page.links[index];
      this.steps += links === 0xff && !page.slowness ? 1 : STEPS_BESIDE_WALL;
      for (let way = 0; way < 8; way++) {
        if ((links & (1 << way)) === 0) continue;
        const c = column + ACROSS[way];
        const r = row + DOWN[way];
        const side = ((c - page.column) >> SHIFT) + 3 * ((r - page.row) >> SHIFT) + 4;
        const next = side === 4 ? page : (page.neighbours[side] ??= this.page(c, r));
        if (next.isBarred) continue;
        const slowness = next.slowness ? this.slownessAt(next.slowness, c, r) : 1;
        this.offer(next, c, r, cost + (way < 4 ? 1 : Math.SQRT2) * slowness, way);
      }
      return true;
    }
    return false;
  }

  hasVisited({ column, row }: Square): boolean {
    const page = this.pageAt.get(pairKey(column >> SHIFT, row >> SHIFT));
    return page !== undefined && (page.marks[squareIndex(column, row)] & VISITED) !== 0;
  }

  /** The squares from a seed to one that was visited. */
  trailTo({ column, row }: Square): Square[] {
    const trail = [];
    for (;;) {
      trail.push({ column, row });
      const mark = this.page(column, row).marks[squareIndex(column, row)];
      if (mark & SEED) return trail.reverse();
      column -= ACROSS[mark & WAY];
      row -= DOWN[mark & WAY];
    }
  }

  private offer(page: Page, column: number, row: number, cost: number, way: number): void {
    const index = squareIndex(column, row);
    const mark = page.marks[index];
    if (mark !== 0 && (mark & VISITED || page.costs[index] <= cost + 1e-3)) return;
    page.marks[index] = SEEN | way;
    page.costs[index] = cost;
    this.queue.push(page.first + index, cost + this.estimate(column, row));
  }

  private slownessAt(known: Float32Array, column: number, row: number): number {
    const index = squareIndex(column, row);
    if (known[index] === 0) {
      const { x, y } = this.waypoints.middle(column, row);
      known[index] = this.rules.slowness?.at(x, y) ?? 1;
    }
    return known[index];
  }

  private estimate(column: number, row: number): number {
    const across = Math.abs(column - this.aimColumn);
    const down = Math.abs(row - this.aimRow);
    return this.heuristicWeight * (across + down + (Math.SQRT2 - 2) * Math.min(across, down));
  }

  private page(column: number, row: number): Page {
    const key = pairKey(column >> SHIFT, row >> SHIFT);
    let page = this.pageAt.get(key);
    if (!page) {
      const { slowness, within } = this.rules;
      const isBarred = within?.has(key) === false;
      const costs = new Float32Array(SQUARES + SQUARES / 4);
      if (!isBarred) {
        const { boxes } = this.waypoints.walls.patchOf(column, row);
        this.steps += Math.min(MOST_STEPS_PER_PATCH, STEPS_PER_PATCH + boxes.length);
      }
      page = {
        first: this.pages.length * SQUARES,
        column: column & -SIDE,
        row: row & -SIDE,
        links: isBarred ? NO_LINKS : this.waypoints.known(column, row).links,
        costs,
        marks: new Uint8Array(costs.buffer, SQUARES * 4),
        slowness: slowness && new Float32Array(SQUARES),
        isBarred,
        neighbours: new Array<Page | undefined>(9).fill(undefined),
      };
      this.pages.push(page);
      this.pageAt.set(key, page);
    }
    return page;
  }
}
