import { InputError } from "./input-error.ts";
import type { Vec } from "./vec.ts";

/** How the plane looks from above, with x to the right: which way y grows. */
export type Axes = "yDown" | "yUp";

/** 1 where the x of a pose's frame (see `toGround`) is on the right hand, and -1 where it is on the left. */
export const HAND: Readonly<Record<Axes, number>> = { yUp: 1, yDown: -1 };

/** Turns a host's offset, whose x is to the right, into one in a pose's frame. It also turns one back. */
export const handed = <Offset extends Vec>(axes: Axes, offset: Offset): Offset => ({
  ...offset,
  // Adding 0 turns -0, which JSON would not keep, into 0.
  x: HAND[axes] * offset.x + 0,
});

/** What is wrong with a vector of three dimensions, to follow the name of its field `z`. */
export const NO_Z =
  "the ground is (x, y), so a point has no z; give { x: v.x, y: v.z } where y is up, as in three.js, or { x: v.x, y: v.y } where z is up";

export const hasZ = (value: unknown): boolean =>
  (value as { z?: unknown } | null | undefined)?.z !== undefined;

/** Returns a host's point, or throws if it has a `z`. `name` says which point it is. */
export function withoutZ(point: Vec, name: string): Vec {
  if (hasZ(point)) throw new InputError(`${name}.z: ${NO_Z}`);
  return point;
}
