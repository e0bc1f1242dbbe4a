import { advance, clamp, direction, distance, type Vec } from "../model/vec.ts";

export const pathLength = (path: readonly Vec[]): number =>
  path.reduce((sum, point, index) => (index === 0 ? 0 : sum + distance(path[index - 1], point)), 0);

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
