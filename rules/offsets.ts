import type { Vec } from "../model/vec.ts";

/** Slots in a squad's own frame, packed as x (across), y (ahead), x, y… */
export type Offsets = Float64Array;

/** Metres that slots reach from the centre. */
export type Extent = { halfWidth: number; front: number; rear: number };

export const offsetAt = (offsets: Offsets, slot: number): Vec => ({
  x: offsets[2 * slot],
  y: offsets[2 * slot + 1],
});

export function pack(points: readonly Vec[]): Offsets {
  const offsets = new Float64Array(2 * points.length);
  for (let slot = 0; slot < points.length; slot++) {
    offsets[2 * slot] = points[slot].x;
    offsets[2 * slot + 1] = points[slot].y;
  }
  return offsets;
}

export function unpack(offsets: Offsets): Vec[] {
  const points: Vec[] = [];
  for (let slot = 0; slot < offsets.length / 2; slot++) points.push(offsetAt(offsets, slot));
  return points;
}

export function extentOf(offsets: Offsets): Extent {
  const extent = { halfWidth: 0, front: 0, rear: 0 };
  for (let index = 0; index < offsets.length; index += 2) {
    extent.halfWidth = Math.max(extent.halfWidth, Math.abs(offsets[index]));
    extent.front = Math.max(extent.front, offsets[index + 1]);
    extent.rear = Math.max(extent.rear, -offsets[index + 1]);
  }
  return extent;
}
