import type { ShapeRequest } from "../../model/shape.ts";
import { clamp, type Vec } from "../../model/vec.ts";

/** The files that were asked for, or else `usual`, as a whole number from 1 to the count. */
export const filesOf = ({ count, files }: ShapeRequest, usual: number): number =>
  clamp(Math.floor(files ?? usual), 1, count);

/** Files for a body about `ratio` times as wide as deep, with its ranks evened out. Ten or fewer stand in one. */
export const broad = (count: number, ratio: number): number =>
  count <= 10 ? count : Math.ceil(count / Math.ceil(count / Math.ceil(Math.sqrt(ratio * count))));

/** Sorts slots from front to rear, and from left to right. */
export const frontFirst = (slots: Vec[]): Vec[] => slots.sort((a, b) => b.y - a.y || a.x - b.x);

/** Ranks on a grid, the first at y = 0 and centred on x = 0. A short rank stands in the middle files. */
export function ranks(count: number, files: number, widthOf: (rank: number) => number = () => files): Vec[] {
  const slots: Vec[] = [];
  for (let rank = 0; slots.length < count; rank++) {
    const width = Math.min(widthOf(rank), files, count - slots.length);
    const left = Math.floor((files - width) / 2) - (files - 1) / 2;
    for (let file = 0; file < width; file++) slots.push({ x: left + file, y: 0 - rank });
  }
  return slots;
}

/** Ranks in which each file is moved ahead by `lead` of its x. */
export const staggered = (count: number, files: number, lead: (x: number) => number): Vec[] =>
  frontFirst(ranks(count, files).map(({ x, y }) => ({ x, y: y + lead(x) })));
