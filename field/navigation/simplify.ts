import { direction, distance, type Vec } from "../../model/vec.ts";
import type { Slowness } from "./slowness.ts";
import type { Work } from "./stepped-search.ts";
import type { Waypoints } from "./waypoints.ts";

/** Metres of a line that are looked along between two pauses. */
const STRETCH = 64;

/** How many times longer than the way that it replaces a straight line may take. Sampling the ground is no more exact. */
const TOLERANCE = 1.01;

/** Whether a disc can go straight between two points where it fits and, on slow ground, for no more than `cost`. */
export function* isShortcut(
  { walls, radius }: Waypoints,
  a: Vec,
  b: Vec,
  slowness: Slowness | undefined,
  cost: number,
): Work<boolean> {
  const span = distance(a, b);
  const way = direction(a, b, { x: 1, y: 0 });
  let spent = 0;
  for (let gone = 0; gone < span; gone += STRETCH) {
    const from = { x: a.x + way.x * gone, y: a.y + way.y * gone };
    const metres = Math.min(STRETCH, span - gone);
    const to = { x: from.x + way.x * metres, y: from.y + way.y * metres };
    const fits = gone === 0 || walls.clearance(from.x, from.y) >= radius - 1e-7;
    const free = fits ? walls.sweep(from.x, from.y, way.x, way.y, metres, radius - 1e-7) : 0;
    yield 1 + Math.floor(free / (slowness ? 1 : 4));
    spent += slowness?.along(from, to) ?? 0;
    if (free < metres || spent > cost * TOLERANCE) return false;
  }
  return true;
}

/** Leaves out every point that the disc can pass by: from each turn, strides double until blocked, then halve. */
export function* simplifyPath(
  waypoints: Waypoints,
  points: Vec[],
  slowness: Slowness | undefined,
): Work<Vec[]> {
  const last = points.length - 1;
  const costs = [0];
  for (let at = 0; at < last; at++)
    costs.push(costs[at] + (slowness?.along(points[at], points[at + 1]) ?? 0));
  const kept = [points[0]];
  for (let turn = 0; turn < last;) {
    let seen = turn + 1;
    let hidden = Infinity;
    while (seen < last && seen + 1 < hidden) {
      const next = hidden === Infinity ? Math.min(last, 2 * seen - turn) : (seen + hidden) >> 1;
      if (yield* isShortcut(waypoints, points[turn], points[next], slowness, costs[next] - costs[turn]))
        seen = next;
      else hidden = next;
    }
    kept.push(points[seen]);
    turn = seen;
  }
  return kept;
}
