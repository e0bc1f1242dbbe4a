import type { ShapeRequest } from "../../model/shape.ts";
import type { Vec } from "../../model/vec.ts";
import { filesOf, frontFirst, ranks } from "./ranks.ts";

/** Under a quarter of a spacing either way, and always the same for the same key. */
function jitter(key: number): number {
  const mixed = Math.imul(key + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) / 0x80000000) * 0.249;
}

/** A block whose files are out of step with each other, and whose slots are each a little out of place. */
export function scatter(request: ShapeRequest): Vec[] {
  const files = filesOf(request, Math.ceil(Math.sqrt(1.5 * request.count)));
  return frontFirst(
    ranks(request.count, files).map(({ x, y }, index) => ({
      x: x + jitter(2 * index),
      y: y + jitter(2 * index + 1) + 2 * jitter(-2 - Math.floor(x + files)),
    })),
  );
}
