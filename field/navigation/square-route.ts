import { advance, direction, type Vec } from "../../model/vec.ts";
import { Frontier, type FrontierRules } from "./frontier.ts";
import type { Work } from "./stepped-search.ts";
import type { Square, Waypoints } from "./waypoints.ts";

/** Squares visited from the start between two pauses. */
const BATCH = 16;
/** Squares visited from the goal in the same time, to learn early that it is shut in. */
const BATCH_FROM_GOAL = 4;

/** The squares of a path, and whether they lead to its goal. */
export type SquareRoute = { trail: Square[]; reached: boolean };

/** The squares on the way to a goal that is known to be joined to the start. Undefined if `visits` were too few. */
export function* routeWithin(
  waypoints: Waypoints,
  start: Vec,
  goal: Vec,
  rules: FrontierRules,
  visits: number,
): Work<SquareRoute | undefined> {
  const search = new RouteSearch(waypoints, start, goal, rules, visits);
  yield 8;
  const end = yield* search.reach(waypoints.entrances(goal), goal, true);
  return end && { trail: search.frontier.trailTo(end), reached: true };
}

/** The squares on the way to the goal or, failing that, to the nearest square to `to` that can be reached. */
export function* routeToNearest(
  waypoints: Waypoints,
  start: Vec,
  to: Vec,
  goal: Vec | null,
  rules: FrontierRules,
): Work<SquareRoute> {
  const search = new RouteSearch(waypoints, start, to, rules, waypoints.walls.source.visitLimit);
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
  private least = Infinity;
  private readonly closedAreas: Frontier[] = [];
  /** Where the path was asked to go, in squares. */
  private readonly wanted: Vec;

  constructor(
    private readonly waypoints: Waypoints,
    private readonly start: Vec,
    to: Vec,
    rules: FrontierRules,
    public visitsLeft: number,
  ) {
    const { left, top, square } = waypoints.walls;
    this.frontier = new Frontier(waypoints, waypoints.entrances(start), rules);
    this.wanted = { x: (to.x - left) / square - 0.5, y: (to.y - top) / square - 0.5 };
  }

  get isOver(): boolean {
    return this.visitsLeft <= 0;
  }

  isShutOff(square: Square): boolean {
    return this.closedAreas.some((area) => area.hasVisited(square));
  }

  /** The first of some squares around a point to be reached, if any can be. */
  *reach(targets: Square[], point: Vec, haveMet = false): Work<Square | undefined> {
    const { frontier } = this;
    const visited = targets.find((target) => frontier.hasVisited(target));
    if (visited || targets.length === 0) return visited;
    yield 1 + (frontier.aim(point) >> 2);
    let back: Frontier | undefined;
    while (!this.isOver) {
      const before = frontier.steps;
      const found = this.spread(targets);
      yield 1 + frontier.steps - before;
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
