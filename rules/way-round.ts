import { distance, type Vec } from "../model/vec.ts";
import { cornersAround, gapAlong, type Footprint } from "./footprint.ts";
import { pathLength, stretchOf } from "./polyline.ts";

/** What a way round some footprints must keep to. Lengths are metres from the middle of the squad that takes it. */
export type Passage = {
  /** Room for its whole width, and for one file. */
  full: number;
  least: number;
  clearance(at: Vec): number;
  isClear(from: Vec, to: Vec): boolean;
  /** The length of a line, made longer where the ground is slow. */
  costAlong(from: Vec, to: Vec): number;
};

/** Metres that a squad would rather walk than narrow to one file, and than pass between another's files. */
const NARROWING_COST = 30;
const MINGLING_COST = 10_000;

/** Places along a path, besides its turns, at which a way round may leave it or come back. */
const JUNCTIONS = 10;

/** `tests` counts the work done. */
type Way = { points: Vec[]; tests: number };

/** The best way from a path's start to its end among some footprints. It crosses one only where that cannot be helped. */
export function wayRound(path: Vec[], prints: Footprint[], passage: Passage): Way & { avoided: Footprint[] } {
  const { points, tests } = prints.length > 0 ? search(path, prints, passage) : { points: path, tests: 0 };
  const avoided = prints.filter((print) =>
    points.every((at, index) => index === 0 || gapAlong(print, points[index - 1], at) > 0),
  );
  if (avoided.length === prints.length) return { points, avoided, tests };
  // One that must be crossed is crossed squarely, and not by way of its corners.
  const again = wayRound(path, avoided, passage);
  return { ...again, tests: tests + again.tests };
}

/** A* over the path's turns and the footprints' corners. */
function search(
  path: Vec[],
  prints: Footprint[],
  { full, least, clearance, isClear, costAlong }: Passage,
): Way {
  const [start, goal] = [path[0], path[path.length - 1]];
  // No more room is asked for than the ends have.
  const wanted = prints.map((print) =>
    Math.min(full, gapAlong(print, start, start), gapAlong(print, goal, goal)),
  );
  const corners = prints.flatMap((print, index) =>
    [...new Set([wanted[index], least])].flatMap((margin) => cornersAround(print, margin + 0.01)),
  );
  const stride = pathLength(path) / (JUNCTIONS + 1);
  const junctions = Array.from(
    { length: JUNCTIONS },
    (_, index) => stretchOf(path, 0, (index + 1) * stride).at(-1) as Vec,
  );
  const isFree = (at: Vec): boolean =>
    clearance(at) >= least && prints.every((print) => gapAlong(print, at, at) >= least);
  const nodes = [...path, ...[...corners, ...junctions].filter(isFree)];
  const end = path.length - 1;
  const squeeze = (room: number, needed: number): number => NARROWING_COST * Math.max(0, 1 - room / needed);
  // A corner by a wall has the squad narrow too. Either side of it counts for half.
  const tolls = nodes.map((at, node) => (node > end ? squeeze(clearance(at), full) / 2 : 0));

  let tests = 0;
  function costOf(from: Vec, to: Vec): number {
    let cost = 0;
    tests += prints.length;
    for (let index = 0; index < prints.length; index++) {
      const gap = gapAlong(prints[index], from, to);
      cost += gap < Math.min(least, wanted[index]) ? MINGLING_COST : squeeze(gap, wanted[index]);
    }
    return cost;
  }

  const costs = nodes.map((_, node) => (node === 0 ? 0 : Infinity));
  const previous = nodes.map(() => 0);
  const open = new Set(nodes.keys());
  for (let at = 0; at !== end;) {
    open.delete(at);
    let next = end;
    let best = Infinity;
    for (const node of open) {
      let cost = costs[at] + costAlong(nodes[at], nodes[node]) + tolls[node];
      if (cost < costs[node]) cost += costOf(nodes[at], nodes[node]);
      const isOnPath = node === at + 1 && node <= end;
      if (cost < costs[node] && (isOnPath || isClear(nodes[at], nodes[node])))
        [costs[node], previous[node]] = [cost, at];
      const estimate = costs[node] + distance(nodes[node], goal);
      if (estimate < best) [best, next] = [estimate, node];
    }
    at = next;
  }
  const points = [goal];
  for (let at = end; at !== 0; at = previous[at]) points.unshift(nodes[previous[at]]);
  return { points, tests };
}
