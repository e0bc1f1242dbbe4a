import type { Box, Outline } from "./terrain.ts";
import { clamp, distance, dot, subtract, type Vec } from "./vec.ts";

/** The corners of a polygon or a box, in order. */
export const cornersOf = ({ min, max, points }: Outline): Vec[] =>
  points ?? [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }];

export const sidesOf = (points: readonly Vec[]): [Vec, Vec][] =>
  points.map((point, at) => [point, points[(at + 1) % points.length]]);

export function boxAround(points: readonly Vec[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return { min: { x: Math.min(...xs), y: Math.min(...ys) }, max: { x: Math.max(...xs), y: Math.max(...ys) } };
}

/** The point of a line segment that is nearest to another point. */
export function nearestOnSide(a: Vec, b: Vec, at: Vec): Vec {
  const side = subtract(b, a);
  const share = clamp(dot(subtract(at, a), side) / (dot(side, side) || 1), 0, 1);
  return { x: a.x + side.x * share, y: a.y + side.y * share };
}

/** Whether a point is inside an outline, on it, or no more than some metres from it. */
export function isWithin({ min, max, points }: Outline, at: Vec, metres: number): boolean {
  const inBox = { x: clamp(at.x, min.x, max.x), y: clamp(at.y, min.y, max.y) };
  if (distance(inBox, at) > metres) return false;
  if (!points) return true;
  let isInside = false;
  for (const [a, b] of sidesOf(points)) {
    if (distance(nearestOnSide(a, b, at), at) <= metres) return true;
    if (a.y > at.y !== b.y > at.y && at.x < a.x + ((b.x - a.x) * (at.y - a.y)) / (b.y - a.y))
      isInside = !isInside;
  }
  return isInside;
}

const turnOf = (a: Vec, b: Vec, c: Vec): number =>
  Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));

/** The least distance between two line segments. */
function gapBetween([a, b]: [Vec, Vec], [c, d]: [Vec, Vec]): number {
  if (turnOf(a, b, c) * turnOf(a, b, d) < 0 && turnOf(c, d, a) * turnOf(c, d, b) < 0) return 0;
  const gap = (from: Vec, to: Vec, at: Vec): number => distance(nearestOnSide(from, to, at), at);
  return Math.min(gap(a, b, c), gap(a, b, d), gap(c, d, a), gap(c, d, b));
}

/** Whether a path comes within some metres of an outline. */
export function passesWithin(outline: Outline, path: readonly Vec[], metres: number): boolean {
  const { min, max } = outline;
  const sides = sidesOf(cornersOf(outline));
  return path.slice(1).some((b, leg) => {
    const a = path[leg];
    const across = Math.max(min.x - Math.max(a.x, b.x), Math.min(a.x, b.x) - max.x);
    const down = Math.max(min.y - Math.max(a.y, b.y), Math.min(a.y, b.y) - max.y);
    if (Math.max(across, down) > metres) return false;
    return isWithin(outline, a, metres) || sides.some((side) => gapBetween(side, [a, b]) <= metres);
  });
}

/** A polygon's points less any that repeats the one before, such as a last that closes the ring. */
export const withoutRepeats = (points: readonly Vec[]): Vec[] =>
  points.filter((point, at) => distance(point, points[(at + 1) % points.length]) > 0);

/** What keeps some points, none of which repeats the one before, from being a simple polygon. */
export function polygonFault(points: readonly Vec[]): string | undefined {
  if (points.every((point) => turnOf(points[0], points[1] ?? point, point) === 0))
    return "must enclose some ground: give at least three that are not in one line";
  const sides = sidesOf(points);
  const from = ([{ x, y }]: [Vec, Vec]): string => `(${x}, ${y})`;
  for (let first = 0; first < sides.length; first++) {
    for (let second = first + 2; second < sides.length - Number(first === 0); second++) {
      if (gapBetween(sides[first], sides[second]) > 0) continue;
      return `must go round the edge in order, but the sides from ${from(sides[first])} and ${from(sides[second])} meet`;
    }
  }
}
