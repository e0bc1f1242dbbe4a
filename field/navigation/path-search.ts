import { distance, type Vec } from "../../model/vec.ts";
import { pathLength } from "../../rules/polyline.ts";
import { approach, passes } from "./disc.ts";
import type { FoundPath } from "./ground.ts";
import { pairKey } from "./patch-cache.ts";
import { routeOverRegions } from "./region-route.ts";
import type { Region, Regions } from "./regions.ts";
import { isShortcut, simplifyPath } from "./simplify.ts";
import { Slowness } from "./slowness.ts";
import { fitted, nearestSpot } from "./spots.ts";
import { routeToNearest, routeWithin, type SquareRoute } from "./square-route.ts";
import type { Work } from "./stepped-search.ts";
import type { Walls } from "./walls.ts";
import { Waypoints } from "./waypoints.ts";

/** Squares of a long path that are worked out at a time, and metres of it that get a corridor. A path up to half as long again is not cut. */
export const LEG = 150;

/** Squares that are tried before regions are, for a goal within a leg. Regions tell less of slow ground than of walls. */
const DIRECT_VISITS = 2500;
const DIRECT_VISITS_ON_SLOW_GROUND = 30_000;

/** With no `regions`, a search learns that it cannot reach its goal only by trying. See `Ground` for the rest. */
export type SearchOptions = { regions?: Regions; halfWidth?: number; inLegs?: boolean };

/** Where a disc can set off from: the point itself, or beside the wall that it overlaps. */
export function startOf(walls: Walls, from: Vec, radius: number): Vec | null {
  const start = nearestSpot(walls, from, radius);
  // A disc wedged in a passage too narrow for it cannot jump to where it would fit.
  return start && (walls.clearance(from.x, from.y) === 0 || passes(walls, from, start, 0)) ? start : null;
}

/** A path for a disc: straight if it can be, else found over the waypoints and then simplified. */
export function* searchPath(
  walls: Walls,
  from: Vec,
  to: Vec,
  radius: number,
  { regions, halfWidth = 0, inLegs = false }: SearchOptions = {},
): Work<FoundPath> {
  const start = startOf(walls, from, radius);
  if (!start) return { points: [{ ...from }, { ...from }], reached: false };
  const goal = fitted(walls, to, radius);
  const nearest =
    regions && !(goal && regions.connects(start, goal)) ? regions.nearestFrom(start, to) : undefined;
  const end = nearest ?? goal;
  const { speeds } = walls.source;
  const slowness =
    speeds && new Slowness(speeds, walls.square, halfWidth, 1 / speeds.fastestAround(start, to));
  const waypoints = new Waypoints(walls, radius);

  let points = [start, end ?? start];
  let reached = !nearest;
  let beyond: Vec[] | undefined;
  if (
    !end ||
    !(yield* isShortcut(waypoints, start, end, slowness, distance(start, end) * (slowness?.least ?? 1)))
  ) {
    const guided = regions && end ? yield* guidedRoute(regions, start, end, slowness, inLegs) : undefined;
    const route = guided ?? (yield* routeToNearest(waypoints, start, nearest ?? to, end, { slowness }));
    reached &&= route.reached;
    beyond = guided?.beyond;
    points = [start];
    for (const { column, row } of route.trail) extend(waypoints, points, waypoints.at(column, row) as Vec);
    if (!beyond)
      extend(
        waypoints,
        points,
        end && route.reached ? end : approach(walls, points[points.length - 1], to, radius),
      );
    yield 8 + route.trail.length;
    points = yield* simplifyPath(waypoints, points, slowness);
  }
  if (distance(from, start) > 0) points.unshift(from);
  if (goal && reached && distance(goal, to) > 0) (beyond ?? points).push(to);
  if (points.length === 1) points.push(start);
  const copy = ({ x, y }: Vec): Vec => ({ x, y });
  return { points: points.map(copy), reached, ...(beyond && { beyond: beyond.map(copy) }) };
}

/** Adds a point close to the last, by way of a bend if it needs one. */
function extend(waypoints: Waypoints, points: Vec[], next: Vec): void {
  const bends = waypoints.bendsBetween(points[points.length - 1], next);
  if (bends) points.push(...bends, next);
}

/**
 * Finds the way over regions, and then over only the squares near that. Undefined in the rare case that the regions
 * lead through a gap which is a little too tight.
 */
function* guidedRoute(
  regions: Regions,
  start: Vec,
  goal: Vec,
  slowness: Slowness | undefined,
  inLegs: boolean,
): Work<(SquareRoute & { beyond?: Vec[] }) | undefined> {
  const { waypoints, walls } = regions;
  const leg = LEG * walls.square;
  if (distance(start, goal) < leg) {
    const visits = slowness ? DIRECT_VISITS_ON_SLOW_GROUND : DIRECT_VISITS;
    const direct = yield* routeWithin(waypoints, start, goal, { slowness }, visits);
    if (direct) return direct;
  }
  const [first, last] = [regions.regionAt(start), regions.regionAt(goal)];
  if (!first || !last) return undefined;
  const route = yield* routeOverRegions(regions, first, last, slowness?.least);
  let count = route.length;
  if (inLegs && pathLength(route) > 1.5 * leg) {
    count = 1;
    for (let gone = 0; gone < leg; count++) gone += distance(route[count - 1], route[count]);
  }
  const { x, y } = route[count - 1];
  const legEnd = count < route.length ? waypoints.at(walls.columnOf(x), walls.rowOf(y)) : null;
  const within = patchesAround(legEnd ? route.slice(0, count) : route);
  const found = yield* routeWithin(waypoints, start, legEnd ?? goal, { slowness, within }, Infinity);
  return found && legEnd ? { ...found, beyond: [...route.slice(count, -1), goal] } : found;
}

function patchesAround(route: readonly Region[]): Set<number> {
  const keys = new Set<number>();
  for (const { patch } of route)
    for (let near = 0; near < 9; near++)
      keys.add(pairKey(patch.column + (near % 3) - 1, patch.row + Math.floor(near / 3) - 1));
  return keys;
}
