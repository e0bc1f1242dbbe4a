import { LIMITS } from "../../model/limits.ts";
import type { Box, Outline } from "../../model/terrain.ts";
import { clamp, type Vec } from "../../model/vec.ts";
import { FAR } from "./ground.ts";
import { PatchCache } from "./patch-cache.ts";
import { SHIFT, shortlist, SIDE, squaredGap, squareIndex, type Shortlists } from "./patch.ts";
import { coverPolygon } from "./polygon.ts";
import { findTrees } from "./trees.ts";
import { isInWorld, type WallSource } from "./wall-source.ts";

/** A patch's walls, and what has been worked out from them. */
export type Patch = Shortlists & {
  column: number;
  row: number;
  /** The walls that made it: a terrain's own where no obstacle is near, so that battles share the work. */
  owner: Walls;
  obstacles: readonly Box[];
  /** Those that were left out of the walls, and whose least corner lies in it. */
  trees: readonly Box[];
  /** By radius. */
  waypoints: Map<number, PatchWaypoints>;
};

/** What is known so far of a patch's waypoints, for one radius. */
export type PatchWaypoints = {
  /** For each square, a bit for each neighbour that can be walked to; -1 until it is known. */
  links: Int16Array;
  /** The waypoints that are not in the middle of their squares. Null where a disc fits nowhere. */
  moved: Map<number, Vec | null>;
};

/** Patches held at once: about four square kilometres. */
const CAPACITY = 16_384;
/** Patches along each side of the table that is tried before the cache. */
const TABLE = 32;
/** Metres. Keeps rounding from holding a ray on a square's edge, or slipping it between boxes that touch. */
const EPSILON = 1e-9;

const box = (left: number, top: number, right: number, bottom: number): Box => ({
  min: { x: left, y: top },
  max: { x: right, y: bottom },
});
const EDGE = LIMITS.coordinate;
const BEYOND_THE_WORLD = [
  box(-2 * EDGE, -2 * EDGE, -EDGE, 2 * EDGE),
  box(EDGE, -2 * EDGE, 2 * EDGE, 2 * EDGE),
  box(-2 * EDGE, -2 * EDGE, 2 * EDGE, -EDGE),
  box(-2 * EDGE, EDGE, 2 * EDGE, 2 * EDGE),
];

const compareOutlines = (a: Outline, b: Outline): number =>
  a.min.x - b.min.x ||
  a.min.y - b.min.y ||
  a.max.x - b.max.x ||
  a.max.y - b.max.y ||
  comparePoints(a.points, b.points);

const comparePoints = (a: readonly Vec[] = [], b: readonly Vec[] = []): number =>
  a.length - b.length || (a.map(({ x, y }, at) => x - b[at].x || y - b[at].y).find(Boolean) ?? 0);

/** Exact distances to the walls of a source and to obstacles, worked out patch by patch as they are asked for. */
export class Walls {
  readonly left: number;
  readonly top: number;
  readonly square: number;
  private readonly perMetre: number;
  private readonly table = new Array<Patch | undefined>(TABLE * TABLE).fill(undefined);
  private readonly patches = new PatchCache(CAPACITY, (column, row) => this.makePatch(column, row));
  private readonly boxCache: PatchCache<readonly number[]>;
  private obstacles: readonly Outline[] = [];
  /** By the metres of ground that a tree has round it. */
  private readonly clearings = new Map<number, Walls>();

  /**
   * `bare` is the same source with no obstacles, whose patches are used wherever none is near. With `wooded`, these are
   * its walls less the trees.
   */
  constructor(
    readonly source: WallSource,
    private readonly bare?: Walls,
    private readonly wooded?: { walls: Walls; gap: number },
  ) {
    this.left = source.origin.x;
    this.top = source.origin.y;
    this.square = source.square;
    this.perMetre = 1 / source.square;
    this.boxCache =
      (bare ?? wooded?.walls)?.boxCache ??
      new PatchCache(CAPACITY, (column, row) => source.boxesIn(column, row));
  }

  /** Returns those that have come or gone. */
  setObstacles(obstacles: readonly Outline[]): Outline[] {
    // Sorted, so that ties between boxes do not depend on the order in which they came.
    const next = obstacles.toSorted(compareOutlines);
    const changed = differences(this.obstacles, next);
    if (changed.length === 0) return changed;
    this.obstacles = next;
    // A patch's waypoints depend on its neighbours' walls, so the neighbours go too.
    const range = FAR + SIDE * this.square;
    this.patches.forget(({ column, row }) => changed.some((one) => this.isNear(one, column, row, range)));
    this.table.fill(undefined);
    for (const clearing of this.clearings.values()) clearing.setObstacles(next);
    return changed;
  }

  /** The same walls less the trees that have `gap` metres of ground all round them. It serves only for distances. */
  withoutTrees(gap: number): Walls {
    let clearing = this.clearings.get(gap);
    if (!clearing) {
      clearing = new Walls(this.source, this.bare?.withoutTrees(gap), { walls: this, gap });
      clearing.setObstacles(this.obstacles);
      this.clearings.set(gap, clearing);
    }
    return clearing;
  }

  treesNear({ x, y }: Vec, within: number): Box[] {
    const near: Box[] = [];
    for (let row = this.rowOf(y - within) >> SHIFT; row <= this.rowOf(y + within) >> SHIFT; row++) {
      for (
        let column = this.columnOf(x - within) >> SHIFT;
        column <= this.columnOf(x + within) >> SHIFT;
        column++
      ) {
        for (const tree of this.patchOf(column << SHIFT, row << SHIFT).trees)
          if (Math.abs(tree.min.x - x) <= within && Math.abs(tree.min.y - y) <= within) near.push(tree);
      }
    }
    return near;
  }

  columnOf(x: number): number {
    return Math.floor((x - this.left) * this.perMetre) | 0;
  }

  rowOf(y: number): number {
    return Math.floor((y - this.top) * this.perMetre) | 0;
  }

  /** The patch that holds a square. */
  patchOf(squareColumn: number, squareRow: number): Patch {
    const column = squareColumn >> SHIFT;
    const row = squareRow >> SHIFT;
    const slot = (row & (TABLE - 1)) * TABLE + (column & (TABLE - 1));
    const patch = this.table[slot];
    if (patch !== undefined && patch.column === column && patch.row === row) return patch;
    return (this.table[slot] = this.patches.get(column, row));
  }

  isWalkable(x: number, y: number): boolean {
    if (!this.source.isWalkable(x, y)) return false;
    if (this.obstacles.length === 0 || this.clearance(x, y) > 0) return true;
    return !this.patchOf(this.columnOf(x), this.rowOf(y)).obstacles.some(
      ({ min, max }) => x >= min.x && x <= max.x && y >= min.y && y <= max.y,
    );
  }

  /** Metres to the nearest wall, up to FAR. Where there is one that near, its nearest point is left in `wall`. */
  clearance(x: number, y: number, wall?: Vec): number {
    if (!isInWorld(x, y)) return 0;
    const column = this.columnOf(x);
    const row = this.rowOf(y);
    const { boxes, lists } = this.patchOf(column, row);
    const list = lists[squareIndex(column, row)];
    let least = FAR * FAR;
    let nearest = -1;
    for (let entry = list + lists[list]; entry > list; entry--) {
      const at = lists[entry];
      const squared = squaredGap(x, boxes[at], boxes[at + 2]) + squaredGap(y, boxes[at + 1], boxes[at + 3]);
      if (squared < least) {
        least = squared;
        nearest = at;
      }
    }
    if (wall !== undefined && nearest >= 0) {
      wall.x = clamp(x, boxes[nearest], boxes[nearest + 2]);
      wall.y = clamp(y, boxes[nearest + 1], boxes[nearest + 3]);
    }
    return Math.sqrt(least);
  }

  /**
   * With no radius, how far a point goes along a unit vector before it meets a wall. With one, less than `most`
   * if a wall comes that near to the line anywhere between its ends.
   */
  sweep(x: number, y: number, dx: number, dy: number, most: number, radius: number): number {
    for (let gone = 0; gone < most;) {
      const atX = x + dx * gone;
      const atY = y + dy * gone;
      const clearance = this.clearance(atX, atY);
      if (clearance === 0 && gone === 0) return 0;
      if (!isInWorld(atX, atY)) return Math.min(gone, most);
      if (clearance - radius > this.square / 2) {
        gone += clearance - radius;
        continue;
      }
      const column = this.columnOf(atX);
      const row = this.rowOf(atY);
      const { boxes, lists } = this.patchOf(column, row);
      const list = lists[squareIndex(column, row)];
      for (let entry = list + lists[list]; entry > list; entry--) {
        const at = lists[entry];
        const left = boxes[at] - x;
        const top = boxes[at + 1] - y;
        const stop = stopAtBox(left, top, boxes[at + 2] - x, boxes[at + 3] - y, dx, dy, radius);
        if (stop < most) most = stop;
      }
      const side = this.left + column * this.square + (dx > 0 ? this.square + EPSILON : -EPSILON);
      const end = this.top + row * this.square + (dy > 0 ? this.square + EPSILON : -EPSILON);
      gone = Math.min(dx === 0 ? Infinity : (side - x) / dx, dy === 0 ? Infinity : (end - y) / dy);
    }
    return most;
  }

  /** The boxes that cover obstacles within some metres of a patch. */
  obstaclesNear(column: number, row: number, range: number): Box[] {
    const size = SIDE * this.square;
    const x = this.left + column * size;
    const y = this.top + row * size;
    const window = box(x - range, y - range, x + size + range, y + size + range);
    return this.obstacles
      .filter((one) => this.isNear(one, column, row, range))
      .flatMap((one) => (one.points ? coverPolygon(one.points, window) : one));
  }

  /** Whether a box comes within some metres of a patch, along both axes. */
  isNear({ min, max }: Box, column: number, row: number, range: number): boolean {
    const size = SIDE * this.square;
    const x = this.left + column * size;
    const y = this.top + row * size;
    return min.x <= x + size + range && max.x >= x - range && min.y <= y + size + range && max.y >= y - range;
  }

  private makePatch(column: number, row: number): Patch {
    const isNear = (one: Box): boolean => this.isNear(one, column, row, FAR);
    const obstacles = this.obstaclesNear(column, row, FAR);
    if (this.bare && obstacles.length === 0) return this.bare.patchOf(column << SHIFT, row << SHIFT);
    const size = SIDE * this.square;
    const all: number[] = [];
    for (const { min, max } of [...obstacles, ...BEYOND_THE_WORLD.filter(isNear)]) {
      all.push(min.x, min.y, max.x, max.y);
    }
    const ring = Math.ceil(FAR / size);
    for (let r = row - ring; r <= row + ring; r++) {
      for (let c = column - ring; c <= column + ring; c++) {
        for (const side of this.boxCache.get(c, r)) all.push(side);
      }
    }
    const { walls, trees: around } = this.wooded
      ? findTrees(all, this.wooded.gap)
      : { walls: all, trees: [] };
    if (this.wooded && around.length === 0) return this.wooded.walls.patchOf(column << SHIFT, row << SHIFT);
    const trees = around.filter(
      ({ min }) => this.columnOf(min.x) >> SHIFT === column && this.rowOf(min.y) >> SHIFT === row,
    );
    const { boxes, lists } = shortlist(walls, this.left + column * size, this.top + row * size, this.square);
    return { boxes, lists, column, row, owner: this, obstacles, trees, waypoints: new Map() };
  }
}

/** The obstacles that are in only one of two sorted lists. */
function differences(before: readonly Outline[], after: readonly Outline[]): Outline[] {
  const changed: Outline[] = [];
  let b = 0;
  let a = 0;
  while (b < before.length && a < after.length) {
    const order = compareOutlines(before[b], after[a]);
    if (order !== 0) changed.push(order < 0 ? before[b] : after[a]);
    if (order <= 0) b++;
    if (order >= 0) a++;
  }
  return [...changed, ...before.slice(b), ...after.slice(a)];
}

/** How far along a ray from (0, 0) it enters a box, or passes within `radius` of one of its corners. */
function stopAtBox(
  left: number,
  top: number,
  right: number,
  bottom: number,
  dx: number,
  dy: number,
  radius: number,
): number {
  const enters = Math.max(0, entry(left, right, dx), entry(top, bottom, dy));
  const leaves = -Math.max(entry(left, right, -dx), entry(top, bottom, -dy));
  if (enters <= leaves + EPSILON) return enters;
  let stop = Infinity;
  for (let corner = radius > 0 ? 0 : 4; corner < 4; corner++) {
    const x = corner & 1 ? right : left;
    const y = corner & 2 ? bottom : top;
    const along = x * dx + y * dy;
    if (along > 0 && along < stop && Math.abs(x * dy - y * dx) < radius) stop = along;
  }
  return stop;
}

/** When a point that leaves 0 at some speed comes into a range. */
function entry(low: number, high: number, speed: number): number {
  if (speed === 0) return low <= 0 && high >= 0 ? -Infinity : Infinity;
  return (speed > 0 ? low : high) / speed;
}
