import { advance, clamp, direction, distance, type Vec } from "../model/vec.ts";

export const pathLength = (path: readonly Vec[]): number =>
  path.reduce((sum, point, index) => (index === 0 ? 0 : sum + distance(path[index - 1], point)), 0);

/** The part of a line between two distances along it. Past its end, that is the last point twice. */
export function stretchOf(path: readonly Vec[], from: number, to: number): Vec[] {
  const points: Vec[] = [];
  let start = 0;
  for (let leg = 1; leg < path.length; leg++) {
    const [a, b] = [path[leg - 1], path[leg]];
    const end = start + distance(a, b);
    const at = (along: number): Vec =>
      along >= end ? b : advance(a, direction(a, b, a), Math.max(0, along - start));
    const isLast = to <= end || leg === path.length - 1;
    if (points.length === 0 && (from < end || isLast)) points.push(at(from));
    if (points.length > 0) points.push(at(to));
    if (isLast) break;
    start = end;
  }
  return points;
}

/** The same line less each turn that can be cut off. */
export function straighten(path: readonly Vec[], canCut: (from: Vec, to: Vec, turn: Vec) => boolean): Vec[] {
  const kept = [path[0]];
  for (let turn = 1; turn < path.length - 1; turn++)
    if (!canCut(kept[kept.length - 1], path[turn + 1], path[turn])) kept.push(path[turn]);
  return [...kept, path[path.length - 1]];
}

/** The same line with points about a metre apart. */
export function resample(path: Vec[]): Vec[] {
  const total = pathLength(path);
  const count = Math.max(2, Math.ceil(total));
  const points: Vec[] = [];
  let leg = 0;
  let legStart = 0;
  for (let index = 0; index <= count; index++) {
    const along = (total * index) / count;
    while (leg < path.length - 2 && legStart + distance(path[leg], path[leg + 1]) < along) {
      legStart += distance(path[leg], path[++leg]);
    }
    points.push(advance(path[leg], direction(path[leg], path[leg + 1], { x: 0, y: 0 }), along - legStart));
  }
  return points;
}

/** The point at a fractional index. */
export function pointAt(points: Vec[], position: number): Vec {
  const within = clamp(position, 0, points.length - 1);
  const index = Math.min(Math.floor(within), points.length - 2);
  const [a, b] = [points[index], points[index + 1]];
  return { x: a.x + (b.x - a.x) * (within - index), y: a.y + (b.y - a.y) * (within - index) };
}
