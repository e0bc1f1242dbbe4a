import { clamp } from "../../model/vec.ts";
import { FAR } from "./ground.ts";

/** A patch is SIDE squares each way, and a square is about a metre. */
export const SHIFT = 4;
export const SIDE = 1 << SHIFT;
export const SQUARES = SIDE * SIDE;

/** Where a square stands among those of its patch. */
export const squareIndex = (column: number, row: number): number =>
  ((row & (SIDE - 1)) << SHIFT) | (column & (SIDE - 1));

/** For each square of a patch, the few boxes of wall that can be nearest to a point in it. */
export type Shortlists = {
  /** Left, top, right and bottom of each box, in metres. */
  boxes: Float64Array;
  /** Each square's entry points further into this array, at a count and then that many offsets into `boxes`. */
  lists: Int32Array;
};

const NO_WALLS: Shortlists = {
  boxes: new Float64Array(0),
  lists: new Int32Array(SQUARES + 1).fill(SQUARES, 0, SQUARES),
};

/** The square of the distance from a number to a range. */
export function squaredGap(value: number, low: number, high: number): number {
  const gap = value < low ? low - value : value > high ? value - high : 0;
  return gap * gap;
}

/** Quarters the patch again and again, dropping at each level the boxes that another is always nearer than. */
export function shortlist(all: readonly number[], left: number, top: number, square: number): Shortlists {
  const offered = Array.from({ length: all.length / 4 }, (_, box) => box * 4);
  const inRange = contenders(all, offered, left, top, square * SIDE);
  if (inRange.length === 0) return NO_WALLS;
  const lists = new Array<number>(SQUARES).fill(0);
  const boxes: number[] = [];
  const offsets = new Int32Array(offered.length).fill(-1);

  function keep(box: number): number {
    if (offsets[box / 4] < 0) {
      offsets[box / 4] = boxes.length;
      boxes.push(all[box], all[box + 1], all[box + 2], all[box + 3]);
    }
    return offsets[box / 4];
  }

  function divide(candidates: number[], column: number, row: number, side: number): void {
    if (side === 1 || candidates.length <= 1) {
      for (let down = 0; down < side; down++) {
        const first = squareIndex(column, row + down);
        for (let across = 0; across < side; across++) lists[first + across] = lists.length;
      }
      lists.push(candidates.length);
      for (const box of candidates) lists.push(keep(box));
      return;
    }
    const half = side >> 1;
    for (let quarter = 0; quarter < 4; quarter++) {
      const c = column + (quarter & 1) * half;
      const r = row + (quarter >> 1) * half;
      divide(contenders(all, candidates, left + c * square, top + r * square, half * square), c, r, half);
    }
  }

  divide(inRange, 0, 0, SIDE);
  return { boxes: new Float64Array(boxes), lists: new Int32Array(lists) };
}

/** The box nearest to the middle of an area, and those that are nearer than it somewhere in the area. */
function contenders(all: readonly number[], boxes: number[], x: number, y: number, side: number): number[] {
  const middleX = x + side / 2;
  const middleY = y + side / 2;
  let best = -1;
  let least = (FAR + side) * (FAR + side);
  for (const box of boxes) {
    const squared =
      squaredGap(middleX, all[box], all[box + 2]) + squaredGap(middleY, all[box + 1], all[box + 3]);
    if (squared < least) {
      least = squared;
      best = box;
    }
  }
  if (best < 0) return [];
  const kept = [best];
  for (const box of boxes) {
    if (box === best) continue;
    if (leastLead(all, box, best, x, x + side) + leastLead(all, box + 1, best + 1, y, y + side) < 0)
      kept.push(box);
  }
  return kept;
}

/** Along one axis, the least by which the squared distance to `box` exceeds that to `best`, over a range. */
function leastLead(all: readonly number[], box: number, best: number, from: number, to: number): number {
  const low = all[box];
  const high = all[box + 2];
  const bestLow = all[best];
  const bestHigh = all[best + 2];
  const within = clamp(low, from, to);
  return Math.min(
    squaredGap(from, low, high) - squaredGap(from, bestLow, bestHigh),
    squaredGap(to, low, high) - squaredGap(to, bestLow, bestHigh),
    squaredGap(within, low, high) - squaredGap(within, bestLow, bestHigh),
  );
}
