import type { Vec } from "../../../model/vec.ts";
import { fillPolygon } from "../scanline.ts";
import type { Outline } from "./outlines.ts";

/** Cells. An outline that reaches no further than this into a cell leaves it free. */
const TOLERANCE = 1e-3;

/** Calls `run` for every cell that an outline covers any part of, so that a thin wall has no holes. */
export function cover(
  { corners, isClosed }: Outline,
  width: number,
  height: number,
  run: (row: number, from: number, to: number) => void,
): void {
  if (isClosed) fillPolygon(corners, width, height, run);
  const hasArea =
    isClosed &&
    corners.some(({ x }) => Math.abs(x - corners[0].x) > 2 * TOLERANCE) &&
    corners.some(({ y }) => Math.abs(y - corners[0].y) > 2 * TOLERANCE);
  // A line along the edge between cells takes those after it; a shape's edge there takes none.
  const end = (first: number, high: number): number =>
    Math.max(Math.ceil(high - TOLERANCE), hasArea ? first : first + 1);
  for (let index = isClosed ? 0 : 1; index < corners.length; index++) {
    const a = corners.at(index - 1) as Vec;
    const b = corners[index];
    const [upper, lower] = a.y <= b.y ? [a, b] : [b, a];
    const xAt = (y: number): number =>
      y <= upper.y
        ? upper.x
        : y >= lower.y
          ? lower.x
          : upper.x + ((y - upper.y) / (lower.y - upper.y)) * (lower.x - upper.x);
    const top = Math.floor(upper.y + TOLERANCE);
    const bottom = end(top, lower.y);
    for (let row = Math.max(0, top); row < Math.min(height, bottom); row++) {
      const enters = row === top ? upper.x : xAt(row);
      const leaves = row === bottom - 1 ? lower.x : xAt(row + 1);
      const left = Math.floor(Math.min(enters, leaves) + TOLERANCE);
      run(row, Math.max(0, left), Math.max(0, Math.min(width, end(left, Math.max(enters, leaves)))));
    }
  }
}
