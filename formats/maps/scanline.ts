import type { Vec } from "../../model/vec.ts";

/**
 * Calls `run` with each stretch of cells whose middles are inside a polygon, `to` excluded. The corners are measured
 * in cells, and the stretches are clipped to the grid.
 */
export function fillPolygon(
  corners: readonly Vec[],
  width: number,
  height: number,
  run: (row: number, from: number, to: number) => void,
): void {
  const crossings = new Map<number, number[]>();
  corners.forEach((a, index) => {
    const b = corners[(index + 1) % corners.length];
    const end = Math.min(height, Math.ceil(Math.max(a.y, b.y) - 0.5));
    for (let row = Math.max(0, Math.ceil(Math.min(a.y, b.y) - 0.5)); row < end; row++) {
      const x = a.x + ((row + 0.5 - a.y) / (b.y - a.y)) * (b.x - a.x);
      const earlier = crossings.get(row);
      if (earlier) earlier.push(x);
      else crossings.set(row, [x]);
    }
  });
  for (const [row, xs] of crossings) {
    xs.sort((a, b) => a - b);
    for (let pair = 0; pair + 1 < xs.length; pair += 2) {
      const from = Math.max(0, Math.ceil(xs[pair] - 0.5));
      const to = Math.min(width, Math.ceil(xs[pair + 1] - 0.5));
      if (from < to) run(row, from, to);
    }
  }
}
