import type { ShapeRequest } from "../../model/shape.ts";
import { clamp, type Vec } from "../../model/vec.ts";
import { filesOf, frontFirst, ranks } from "./ranks.ts";

/** The border of a grid, `inset` cells in: corners first, and the middles of the sides last. */
function border(files: number, depth: number, inset: number): Vec[] {
  const right = (files - 1) / 2 - inset;
  const front = (depth - 1) / 2 - inset;
  const cells: Vec[] = [];
  for (let x = -right; x <= right; x++) cells.push({ x, y: front }, { x, y: -front });
  for (let y = 1 - front; y < front; y++) cells.push({ x: -right, y }, { x: right, y });
  const cornerward = ({ x, y }: Vec): number => Math.min(Math.abs(x) / right, Math.abs(y) / front);
  return cells.sort((a, b) => cornerward(b) - cornerward(a) || b.y - a.y);
}

/** Four walls round an empty middle, thicker for a larger squad. Too few to enclose anything stand in ranks. */
export function hollowSquare(request: ShapeRequest): Vec[] {
  const { count } = request;
  const usual = count <= 48 ? 1 : Math.ceil(Math.sqrt(count / 48));
  const files = filesOf(request, Math.ceil(count / (4 * usual)) + usual);
  if (files < 3 || count < 2 * files - 1) return ranks(count, files);
  const thickness = clamp(Math.floor(Math.min((files - 1) / 2, count / (2 * files))), 1, usual);
  const depth = Math.max(2 * thickness + 1, Math.ceil(count / (2 * thickness)) + 2 * thickness - files);
  const slots: Vec[] = [];
  for (let inset = 0; inset < thickness; inset++) slots.push(...border(files, depth, inset));
  return frontFirst(slots.slice(0, count));
}
