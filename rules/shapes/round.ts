import type { ShapeRequest } from "../../model/shape.ts";
import type { Vec } from "../../model/vec.ts";
import { broad, filesOf, frontFirst, ranks } from "./ranks.ts";

/** The point `radius` away, `angle` radians (-π to π) to the right of ahead. A series is the same on every engine. */
function bearing(angle: number, radius: number): Vec {
  let x = 1;
  let y = 1;
  for (let power = 28; power > 0; power -= 2) {
    x = 1 - (x * angle * angle) / (power * (power + 1));
    y = 1 - (y * angle * angle) / (power * (power - 1));
  }
  return { x: x * angle * radius, y: y * radius };
}

/** The radius at which slots `step` radians apart are one spacing apart. */
const radiusFor = (step: number): number => 0.5 / bearing(step / 2, 1).x;

/** Seven is the first whole number above 2π, so rings that differ by it are over a spacing apart. */
const RING_STEP = 7;

/** One ring of up to 30, and rings within rings for more. */
export function circle({ count }: ShapeRequest): Vec[] {
  if (count === 1) return [{ x: 0, y: 0 }];
  const rings = count <= 30 ? 1 : Math.round(Math.sqrt(count / 12));
  const slots: Vec[] = [];
  for (
    let room = Math.ceil(count / rings + (RING_STEP * (rings - 1)) / 2);
    slots.length < count;
    room -= RING_STEP
  ) {
    const size = Math.min(room, count - slots.length);
    const step = (2 * Math.PI) / size;
    const radius = radiusFor(step);
    for (let place = 0; place < size; place++) slots.push(bearing((place - (size - 1) / 2) * step, radius));
  }
  return frontFirst(slots);
}

/** Ranks bent through up to a third of a circle, with the middle foremost. */
export function arc(request: ShapeRequest): Vec[] {
  const files = filesOf(request, broad(request.count, 8));
  const behind = Math.ceil(request.count / files) - 1;
  // A deep body bends less, so that its front rank is at most half as loose again as its rear.
  const step = 1 / Math.max((3 * files) / (2 * Math.PI), 2 * behind, 1);
  const front = radiusFor(step) + behind;
  return frontFirst(ranks(request.count, files).map(({ x, y }) => bearing(x * step, front + y)));
}
