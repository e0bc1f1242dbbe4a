import { LIMITS } from "../../model/limits.ts";
import type { Box } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";
import type { Joins } from "./joins.ts";

/** The shares of their speed at which units cross the ground. */
export type GroundSpeeds = {
  at(x: number, y: number): number;
  /** The highest that a path between two points may come across. */
  fastestAround(a: Vec, b: Vec): number;
};

/** All that differs between kinds of terrain: where their walls are, as boxes. */
export interface WallSource {
  /** The corner of square (0, 0). */
  readonly origin: Vec;
  /** Metres along a square. */
  readonly square: number;
  readonly bounds: Box | undefined;
  /** How many squares a search may visit before it settles for the nearest. It ends searches of endless ground. */
  readonly visitLimit: number;
  /** How many regions an area may have and still be told from others. Infinity where all can be labelled beforehand. */
  readonly areaLimit: number;
  isWalkable(x: number, y: number): boolean;
  /** Undefined where all ground is crossed at full speed. */
  readonly speeds?: GroundSpeeds;
  /** Only a host's terrain can fail. See `Ground`. */
  faultNear?(at: Vec): string | undefined;
  /** Left, top, right and bottom of each box of wall in a patch. */
  boxesIn(column: number, row: number): readonly number[];
  /** A quicker way to each patch's joins than through its boxes, if there is one for this radius. */
  quickJoins?(radius: number): ((column: number, row: number) => Joins) | undefined;
}

/** False for NaN too. */
export const isInWorld = (x: number, y: number): boolean =>
  Math.abs(x) <= LIMITS.coordinate && Math.abs(y) <= LIMITS.coordinate;

/** Ground with no walls. */
export const PLAIN: WallSource = {
  origin: { x: 0, y: 0 },
  square: 1,
  bounds: undefined,
  visitLimit: 2_000_000,
  areaLimit: 1024,
  isWalkable: isInWorld,
  boxesIn: () => [],
};

/** Covers the wall cells in a block of `side` × `side` with boxes: runs along each row, joined down the rows. */
export function boxWalls(
  origin: Vec,
  cellSize: number,
  firstColumn: number,
  firstRow: number,
  side: number,
  isWall: (column: number, row: number) => boolean,
): number[] {
  const boxes: number[] = [];
  const lastBoxFrom = new Array<number>(side).fill(-1);
  for (let row = firstRow; row < firstRow + side; row++) {
    const top = origin.y + row * cellSize;
    const bottom = origin.y + (row + 1) * cellSize;
    for (let end = 0; end < side; end++) {
      const start = end;
      while (end < side && isWall(firstColumn + end, row)) end++;
      if (end === start) continue;
      const right = origin.x + (firstColumn + end) * cellSize;
      const above = lastBoxFrom[start];
      if (above >= 0 && boxes[above + 2] === right && boxes[above + 3] === top) {
        boxes[above + 3] = bottom;
      } else {
        lastBoxFrom[start] = boxes.length;
        boxes.push(origin.x + (firstColumn + start) * cellSize, top, right, bottom);
      }
    }
  }
  return boxes;
}
