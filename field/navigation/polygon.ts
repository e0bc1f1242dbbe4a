import type { Box } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";

/** Metres by which the boxes that cover a polygon may stand out from a slanting side. */
export const COVER_ERROR = 0.08;

/** Part of a polygon between two heights: x on its left and right sides, at the top and at the bottom. */
type Trapezoid = { top: number; bottom: number; left: [number, number]; right: [number, number] };

const trapezoidsByPolygon = new WeakMap<readonly Vec[], Trapezoid[]>();

function trapezoidsOf(points: readonly Vec[]): Trapezoid[] {
  const heights = [...new Set(points.map(({ y }) => y))].sort((a, b) => a - b);
  return heights.slice(1).flatMap((bottom, slab) => {
    const top = heights[slab];
    const sides = points.flatMap((a, index): [number, number][] => {
      const b = points[(index + 1) % points.length];
      if (Math.min(a.y, b.y) > top || Math.max(a.y, b.y) < bottom) return [];
      const xAt = (y: number): number => a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y);
      return [[xAt(top), xAt(bottom)]];
    });
    sides.sort((a, b) => a[0] + a[1] - b[0] - b[1]);
    return sides.flatMap((left, at) => (at % 2 === 0 ? { top, bottom, left, right: sides[at + 1] } : []));
  });
}

/**
 * Those that touch a window, of the boxes that cover a simple polygon. They are strips, thin where a side slants,
 * so all that deals with walls needs to know only of boxes.
 */
export function coverPolygon(points: readonly Vec[], window: Box): Box[] {
  const trapezoids = trapezoidsByPolygon.get(points) ?? trapezoidsOf(points);
  trapezoidsByPolygon.set(points, trapezoids);
  const boxes: Box[] = [];
  for (const { top, bottom, left, right } of trapezoids) {
    if (top > window.max.y || bottom < window.min.y) continue;
    const slant = Math.max(Math.abs(left[1] - left[0]), Math.abs(right[1] - right[0]));
    const count = Math.max(1, Math.ceil(Math.min(slant, bottom - top) / COVER_ERROR));
    const at = (from: number, to: number, strip: number): number =>
      strip === count ? to : from + ((to - from) * strip) / count;
    const stripAt = (y: number): number => Math.floor((count * (y - top)) / (bottom - top));
    const last = Math.min(count - 1, stripAt(window.max.y));
    for (let strip = Math.max(0, stripAt(window.min.y)); strip <= last; strip++) {
      // Cut off at the window, so that the strips inside a large polygon become one box.
      const minX = Math.max(window.min.x, Math.min(at(...left, strip), at(...left, strip + 1)));
      const maxX = Math.min(window.max.x, Math.max(at(...right, strip), at(...right, strip + 1)));
      if (minX > maxX) continue;
      const [minY, maxY] = [at(top, bottom, strip), at(top, bottom, strip + 1)];
      const above = boxes.at(-1);
      if (above?.min.x === minX && above.max.x === maxX && above.max.y === minY) above.max.y = maxY;
      else boxes.push({ min: { x: minX, y: minY }, max: { x: maxX, y: maxY } });
    }
  }
  return boxes;
}
