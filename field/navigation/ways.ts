import type { Box } from "../../model/terrain.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { pathLength } from "../../rules/polyline.ts";
import { isClear, passes } from "./disc.ts";
import { SIDE } from "./patch.ts";
import { searchPath, startOf } from "./path-search.ts";
import { routeOverRegions } from "./region-route.ts";
import { Regions } from "./regions.ts";
import { fitted, nearestSpot } from "./spots.ts";
import { steppedSearch, type Work } from "./stepped-search.ts";
import type { Walls } from "./walls.ts";

/** Sizes of body whose labels a terrain keeps for its next battle. A battle keeps those of all its own. */
const SHARED_SIZES = 16;

/** Regions that are visited to estimate a walk, and to sketch a path. */
const ESTIMATE_VISITS = 200;
const SKETCH_VISITS = 3000;

/** Metres within which a straight line is tried before the labels are asked. */
const IN_SIGHT = 100;

/** Metres up to which regions are too coarse to measure a walk by, and the search steps that it gets instead. */
const SHORT_WALK = 40;
const SHORT_WALK_STEPS = 1500;

/** Search steps for the nearest ground, where the labels cannot tell. */
const NEAREST_STEPS = 5000;

const regionsByWalls = new WeakMap<Walls, Map<number, Regions>>();

function sharedRegions(bare: Walls, radius: number): Regions {
  const bySize = regionsByWalls.get(bare) ?? new Map<number, Regions>();
  regionsByWalls.set(bare, bySize);
  const regions = bySize.get(radius) ?? new Regions(bare, radius).prepare();
  bySize.delete(radius);
  bySize.set(radius, regions);
  if (bySize.size > SHARED_SIZES) bySize.delete([...bySize.keys()][0]);
  return regions;
}

function finish<T>(work: Work<T>): T {
  for (;;) {
    const piece = work.next();
    if (piece.done) return piece.value;
  }
}

/** Answers where one can walk on one battle's ground, each time with a bounded amount of work. See `Ground`. */
export class Ways {
  private readonly bySize = new Map<number, { bare: Regions; own?: Regions }>();
  private walls: Walls;

  constructor(private readonly bare: Walls) {
    this.walls = bare;
  }

  /** `walls` is always the same object, unless it is the bare terrain's. */
  setWalls(walls: Walls, changed: readonly Box[]): void {
    this.walls = walls;
    for (const [radius, size] of this.bySize) {
      if (size.own) size.own.forget(changed);
      else this.regions(radius);
    }
  }

  regions(radius: number): Regions {
    const size = this.bySize.get(radius) ?? { bare: sharedRegions(this.bare, radius) };
    this.bySize.set(radius, size);
    if (this.walls === this.bare) return size.bare;
    return (size.own ??= new Regions(this.walls, radius, size.bare).prepare());
  }

  canReach(from: Vec, to: Vec, radius: number): boolean {
    const [start, goal] = [startOf(this.walls, from, radius), fitted(this.walls, to, radius)];
    if (!start || !goal) return false;
    return (this.isEndless && this.sees(start, goal, radius)) || this.regions(radius).connects(start, goal);
  }

  nearestReachable(from: Vec, to: Vec, radius: number): Vec {
    const { walls } = this;
    if (this.canReach(from, to, radius)) return { x: to.x, y: to.y };
    const start = startOf(walls, from, radius);
    const nearest = start ? this.regions(radius).nearestFrom(start, to) : from;
    if (nearest) return { x: nearest.x, y: nearest.y };
    const search = steppedSearch(searchPath(walls, from, to, radius));
    search.advance(NEAREST_STEPS);
    return search.found?.points.at(-1) ?? this.lastReachableOnLine(from, to, radius);
  }

  walkingDistance(from: Vec, to: Vec, radius: number): number {
    if (distance(from, to) < IN_SIGHT && isClear(this.walls, from.x, from.y, to.x, to.y, radius))
      return distance(from, to);
    if (!this.canReach(from, to, radius)) return Infinity;
    const rough = pathLength(this.sketch(from, to, radius, ESTIMATE_VISITS));
    if (rough > SHORT_WALK) return rough;
    const search = steppedSearch(searchPath(this.walls, from, to, radius));
    search.advance(SHORT_WALK_STEPS);
    return search.found?.reached ? pathLength(search.found.points) : rough + SIDE * this.walls.square;
  }

  roughPath(from: Vec, to: Vec, radius: number): Vec[] {
    const visits = this.isEndless ? ESTIMATE_VISITS : SKETCH_VISITS;
    return this.sketch(from, this.nearestReachable(from, to, radius), radius, visits);
  }

  private get isEndless(): boolean {
    return this.walls.source.areaLimit < Infinity;
  }

  private sees(a: Vec, b: Vec, radius: number): boolean {
    return distance(a, b) < IN_SIGHT && passes(this.walls, a, b, radius);
  }

  private sketch(from: Vec, to: Vec, radius: number, visits: number): Vec[] {
    const [start, goal] = [startOf(this.walls, from, radius), fitted(this.walls, to, radius)];
    let turns: Vec[] = [];
    if (start && goal && !this.sees(start, goal, radius)) {
      const regions = this.regions(radius);
      const [first, last] = [regions.regionAt(start), regions.regionAt(goal)];
      const most = Math.min(visits, this.walls.source.areaLimit);
      if (first && last) turns = finish(routeOverRegions(regions, first, last, undefined, most));
      // The middles of the regions at each end lie out of the way.
      turns = turns.slice(1, turns.at(-1) === last ? -1 : undefined);
    }
    return [from, ...turns, to].map(({ x, y }) => ({ x, y }));
  }

  /** Strides double from the goal back toward the start, and then halve, to the edge of what can be reached. */
  private lastReachableOnLine(from: Vec, to: Vec, radius: number): Vec {
    const span = distance(from, to);
    const back = (metres: number): Vec => ({
      x: to.x + ((from.x - to.x) * metres) / span,
      y: to.y + ((from.y - to.y) * metres) / span,
    });
    let [shut, open] = [0, Math.min(1, span)];
    while (open < span && !this.canReach(from, back(open), radius))
      [shut, open] = [open, Math.min(2 * open, span)];
    while (open - shut > 0.1) {
      if (this.canReach(from, back((open + shut) / 2), radius)) open = (open + shut) / 2;
      else shut = (open + shut) / 2;
    }
    return nearestSpot(this.walls, back(open), radius) ?? { x: from.x, y: from.y };
  }
}
