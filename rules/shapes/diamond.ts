import type { ShapeRequest } from "../../model/shape.ts";
import type { Vec } from "../../model/vec.ts";
import { filesOf, frontFirst, ranks } from "./ranks.ts";

/** A full middle rank, tapering to a point ahead and behind. */
export function diamond(request: ShapeRequest): Vec[] {
  const files = filesOf(request, 2 * Math.floor(Math.sqrt(request.count / 2)) + 1);
  const halfDepth = request.count / files;
  const reach = Math.ceil(halfDepth);
  const cells = ranks(files * (2 * reach + 1), files).map(({ x, y }) => ({ x, y: y + reach }));
  const remoteness = ({ x, y }: Vec): number =>
    y === 0 ? 0 : Math.abs(x) / (files / 2) + Math.abs(y) / halfDepth;
  return frontFirst(cells.sort((a, b) => remoteness(a) - remoteness(b)).slice(0, request.count));
}
