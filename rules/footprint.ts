import { dot, length, subtract, toGround, type Pose, type Vec } from "../model/vec.ts";
import type { Extent } from "./offsets.ts";

/** The rectangle of ground that a squad's members cover. */
export type Footprint = Pose & { halfWidth: number; halfDepth: number };

export const footprintOf = (pose: Pose, { halfWidth, front, rear }: Extent, radius: number): Footprint => ({
  at: toGround(pose, { x: 0, y: (front - rear) / 2 }),
  facing: pose.facing,
  halfWidth: halfWidth + radius,
  halfDepth: (front + rear) / 2 + radius,
});

const rightOf = ({ x, y }: Vec): Vec => ({ x: y, y: -x });

/** Half the footprint's length along a unit vector. */
export const reachAlong = (print: Footprint, axis: Vec): number =>
  print.halfWidth * Math.abs(dot(rightOf(print.facing), axis)) +
  print.halfDepth * Math.abs(dot(print.facing, axis));

export function overlap(a: Footprint, b: Footprint): boolean {
  const between = subtract(a.at, b.at);
  return [a.facing, rightOf(a.facing), b.facing, rightOf(b.facing)].every(
    (axis) => Math.abs(dot(between, axis)) < reachAlong(a, axis) + reachAlong(b, axis) - 1e-6,
  );
}

/** Metres from a footprint to a point, or 0 inside it. */
export function gapTo({ at, facing, halfWidth, halfDepth }: Footprint, x: number, y: number): number {
  const across = Math.abs((x - at.x) * facing.y - (y - at.y) * facing.x) - halfWidth;
  const ahead = Math.abs((x - at.x) * facing.x + (y - at.y) * facing.y) - halfDepth;
  return length(Math.max(0, across), Math.max(0, ahead));
}

/** The metres by which a footprint could grow on every side before it met a line. Below 0 where the line crosses it. */
export function gapAlong({ at, facing, halfWidth, halfDepth }: Footprint, from: Vec, to: Vec): number {
  const fromX = (from.x - at.x) * facing.y - (from.y - at.y) * facing.x;
  const fromY = (from.x - at.x) * facing.x + (from.y - at.y) * facing.y;
  const toX = (to.x - at.x) * facing.y - (to.y - at.y) * facing.x;
  const toY = (to.x - at.x) * facing.x + (to.y - at.y) * facing.y;
  const [spanX, spanY] = [Math.abs(toX - fromX), Math.abs(toY - fromY)];
  const beside = Math.max(Math.min(fromX, toX), -Math.max(fromX, toX)) - halfWidth;
  const beyond = Math.max(Math.min(fromY, toY), -Math.max(fromY, toY)) - halfDepth;
  const pastCorner = Math.abs(fromX * toY - fromY * toX) - halfWidth * spanY - halfDepth * spanX;
  return Math.max(beside, beyond, spanX + spanY > 1e-6 ? pastCorner / (spanX + spanY) : -Infinity);
}

/** The corners, in order round it, of a footprint that has grown by some metres on every side. */
export const cornersAround = (print: Footprint, margin: number): Vec[] =>
  [1, -1].flatMap((across) =>
    [across, -across].map((ahead) =>
      toGround(print, { x: across * (print.halfWidth + margin), y: ahead * (print.halfDepth + margin) }),
    ),
  );

/** Cells of a lattice, ring by ring from the origin, to the sides before behind, and never ahead. */
export function* sideBySide(): Generator<Vec, never> {
  for (let ring = 1; ; ring++) {
    // Each ring is three cells wider and one deeper than the last.
    for (let rank = 0; rank < ring; rank++) {
      const first = rank === ring - 1 ? 0 : 3 * (ring - 1) + 1;
      for (let file = first; file <= 3 * ring; file++) {
        if (file > 0 || rank > 0) yield { x: file, y: -rank };
        if (file > 0) yield { x: -file, y: -rank };
      }
    }
  }
}
