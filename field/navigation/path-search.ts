import { advance, direction, distance, type Vec } from "../../model/vec.ts";
import { approach, passes } from "./disc.ts";
import { Frontier } from "./frontier.ts";
import type { FoundPath } from "./ground.ts";
import { fitted, nearestSpot } from "./spots.ts";
import type { Work } from "./stepped-search.ts";
import type { Walls } from "./walls.ts";
import { Waypoints, type Square } from "./waypoints.ts";

/** Squares visited from the start between two pauses. */
const BATCH = 16;
/** Squares visited from the goal in the same time, to learn early that it is shut in. */
const BATCH_FROM_GOAL = 4;

/** A path for a disc: straight if it can be, else found over the waypoints and then simplified. */
export function* searchPath(walls: Walls, from: Vec, to: Vec, radius: number): Work<FoundPath> {
  const start = nearestSpot(walls, from, radius);
  // A disc wedged in a passage too narrow for it cannot jump to where it would fit.
  if (!start || (walls.clearance(from.x, from.y) > 0 && !passes(walls, from, start, 0))) {
    return { points: [{ ...from }, { ...from }], reached: false };
  }
  const goal = fitted(walls, to, radius);
  let points = [start, goal ?? start];
  let reached = goal !== null && (yield* sees(walls, start, goal, radius));
  if (!reached) {
    const waypoints = new Waypoints(walls, radius);
    const route = yield* findRoute(waypoints, start, to, goal);
    reached = route.reached;
    points = [start];
    for (const { column, row } of route.trail) extend(waypoints, points, waypoints.at(column, row) as Vec);
    extend(
      waypoints,
      points,
      goal && reached ? goal : approach(walls, points[points.length - 1], to, radius),
    );
    yield 8 + route.trail.length;
    points = yield* simplifyPath(walls, points, radius);
  }
  if (distance(from, start) > 0) points.unshift(from);
  if (goal && reached && distance(goal, to) > 0) points.push(to);
  if (points.length === 1) points.push(start);
  return { points: points.map(({ x, y }) => ({ x, y })), reached };
}

/** Adds a point close to the last, by way of a bend if it needs one. */
function extend(waypoints: Waypoints, points: Vec[], next: Vec): void {
  const bends = waypoints.bendsBetween(points[points.length - 1], next);
  if (bends) points.push(...bends, next);
}

function* sees(walls: Walls, a: Vec, b: Vec, radius: number): Work<boolean> {
  const span = distance(a, b);
  if (span === 0) return true;
  const { x, y } = direction(a, b, { x: 1, y: 0 });
  const free = walls.sweep(a.x, a.y, x, y, span, radius - 1e-7);
  yield 1 + Math.floor(free / 4);
  return free >= span;
}

/** The squares on the way to the goal or, failing that, to the nearest square to `to` that can be reached. */
function* findRoute(
  waypoints: Waypoints,
  start: Vec,
  to: Vec,
  goal: Vec | null,
): Work<{ trail: Square[]; reached: boolean }> {
  const search = new RouteSearch(waypoints, start, to);
  yield 8;
  let end = goal ? yield* search.reach(waypoints.entrances(goal), goal) : undefined;
  if (end) return { trail: search.frontier.trailTo(end), reached: true };
  // Of places equally near, this prefers the one on the start's side.
  const nudged = advance(to, direction(to, start, { x: 0, y: 0 }), 0.05);
  for (const square of waypoints.squaresAround(nudged)) {
    if (search.isOver) break;
    yield 2;
    search.visitsLeft--;
    const point = waypoints.at(square.column, square.row);
    if (point && !search.isShutOff(square)) end = yield* search.reach([square], point);
    if (end) break;
  }
  end ??= search.nearest;
  return { trail: end ? search.frontier.trailTo(end) : [], reached: false };
}

/** One A* from the start, which can be aimed at one target after another. */
class RouteSearch {
  readonly frontier: Frontier;
  /** Of the squares visited, the nearest to where the path was asked to go. */
  nearest: Square | undefined;
  visitsLeft: number;
  private least = Infinity;
  private readonly closedAreas: Frontier[] = [];
  /** Where the path was asked to go, in squares. */
  private readonly wanted: Vec;

  constructor(
    private readonly waypoints: Waypoints,
    private readonly start: Vec,
    to: Vec,
  ) {
    const { left, top, square, source } = waypoints.walls;
    this.frontier = new Frontier(waypoints, waypoints.entrances(start));
    this.visitsLeft = source.visitLimit;
    this.wanted = { x: (to.x - left) / square - 0.5, y: (to.y - top) / square - 0.5 };
  }

  get isOver(): boolean {
    return this.visitsLeft <= 0;
  }

  isShutOff(square: Square): boolean {
    return this.closedAreas.some((area) => area.hasVisited(square));
  }

  /** The first of some squares around a point to be reached, if any can be. */
  *reach(targets: Square[], point: Vec): Work<Square | undefined> {
    const { frontier } = this;
    const visited = targets.find((target) => frontier.hasVisited(target));
    if (visited || targets.length === 0) return visited;
    yield 1 + (frontier.aim(point) >> 2);
    let back: Frontier | undefined;
    let haveMet = false;
    while (!this.isOver) {
      const found = this.spread(targets);
      yield BATCH;
      if (found) return found;
      if (haveMet) continue;
      if (!back) (back = new Frontier(this.waypoints, targets)).aim(this.start);
      for (let visit = 0; visit < BATCH_FROM_GOAL && !haveMet; visit++) {
        if (!back.visit()) {
          this.closedAreas.push(back);
          return undefined;
        }
        haveMet = frontier.hasVisited(back);
      }
      yield BATCH_FROM_GOAL;
    }
    return undefined;
  }

  private spread(targets: Square[]): Square | undefined {
    const { frontier, wanted } = this;
    for (let visit = 0; visit < BATCH; visit++) {
      if (!frontier.visit()) {
        this.visitsLeft = 0;
        return undefined;
      }
      const { column, row } = frontier;
      const squared = (column - wanted.x) * (column - wanted.x) + (row - wanted.y) * (row - wanted.y);
      if (squared < this.least) {
        this.least = squared;
        this.nearest = { column, row };
      }
      if (Math.abs(column - targets[0].column) > 2 || Math.abs(row - targets[0].row) > 2) continue;
      for (const target of targets) if (target.column === column && target.row === row) return target;
    }
    this.visitsLeft -= BATCH;
    return undefined;
  }
}

/** Leaves out every point that the disc can pass by: from each turn, strides double until blocked, then halve. */
function* simplifyPath(walls: Walls, points: Vec[], radius: number): Work<Vec[]> {
  const kept = [points[0]];
  const last = points.length - 1;
  for (let turn = 0; turn < last;) {
    let seen = turn + 1;
    let hidden = Infinity;
    while (seen < last && seen + 1 < hidden) {
      const next = hidden === Infinity ? Math.min(last, 2 * seen - turn) : (seen + hidden) >> 1;
      if (yield* sees(walls, points[turn], points[next], radius)) seen = next;
      else hidden = next;
    }
    kept.push(points[seen]);
    turn = seen;
  }
  return kept;
}
