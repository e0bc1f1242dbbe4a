import { minBy } from "../model/min-by.ts";
import { advance, clamp, distance, length, type Vec } from "../model/vec.ts";

/** Someone who stands, and the metres that another's centre must keep from theirs. */
export type Disc = Vec & { radius: number };

/** Where a way may turn, and which of its legs the walls allow. */
export type Room = { canTurnAt(at: Vec): boolean; isClear(from: Vec, to: Vec): boolean };

const AROUND: Vec[] = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((y) => ({ x, y })))
  .filter(({ x, y }) => x !== 0 || y !== 0)
  .map(({ x, y }) => ({ x: x / length(x, y), y: y / length(x, y) }));

/** In radii: how far out the corners of an octagon must be for its sides to clear a disc, with a little to spare. */
const CORNER = 1.2;

/** Whether a line enters a disc. One that starts inside may leave. */
function enters({ x, y, radius }: Disc, from: Vec, to: Vec): boolean {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
  return share > 0 && length(from.x + dx * share - x, from.y + dy * share - y) < radius;
}

/** The turns of the shortest way between two points that enters no disc, if there is one of at most `longest` metres. */
export function wayPast(
  start: Vec,
  goal: Vec,
  discs: Disc[],
  room: Room,
  longest: number,
): Vec[] | undefined {
  const isFree = (at: Vec): boolean => discs.every((disc) => distance(disc, at) >= disc.radius);
  if (!isFree(goal)) return undefined;
  // One who is wedged between two must first step back.
  const corners = [{ ...start, radius: discs[0]?.radius ?? 0 }, ...discs]
    .flatMap((disc) => AROUND.map((way) => advance(disc, way, CORNER * disc.radius)))
    .filter((at) => isFree(at) && room.canTurnAt(at));
  const nodes = [start, goal, ...corners];
  const left = nodes.map((at) => distance(at, goal));
  const costs = nodes.map((_, node) => (node === 0 ? 0 : Infinity));
  const previous = nodes.map(() => 0);
  const open = new Set(nodes.keys());
  for (let at = 0; at !== 1;) {
    open.delete(at);
    for (const node of open) {
      const [from, to] = [nodes[at], nodes[node]];
      const cost = costs[at] + distance(from, to);
      if (cost >= costs[node] || cost + left[node] > longest) continue;
      if (!discs.some((disc) => enters(disc, from, to)) && room.isClear(from, to))
        [costs[node], previous[node]] = [cost, at];
    }
    at = minBy([...open], (node) => costs[node] + left[node]);
    if (costs[at] === Infinity) return undefined;
  }
  const turns: Vec[] = [];
  for (let at = previous[1]; at !== 0; at = previous[at]) turns.unshift(nodes[at]);
  return turns;
}
