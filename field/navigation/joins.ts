import { SIDE, squaredGap, SQUARES } from "./patch.ts";

/**
 * For each square of a patch, whether a disc fits in it and which squares after it, in reading order, it can go on to.
 * Each join is held by one of its two squares, so the two can never disagree.
 */
export type Joins = Uint8Array;

/** The ways that a square holds, as places in `ACROSS` and `DOWN`, which are also their bits. */
export const JOIN_WAYS = [0, 2, 4, 7];
const [RIGHT, BELOW, BELOW_RIGHT, BELOW_LEFT] = JOIN_WAYS;
export const ALL_WAYS = JOIN_WAYS.reduce((bits, way) => bits | (1 << way), 0);
/** The bit of a square in which the disc fits. */
export const OPEN = 2;

/** A patch with no wall near it. */
export const ALL_JOINED: Joins = new Uint8Array(SQUARES).fill(ALL_WAYS | OPEN);

/** Squares on each side of a patch that a row of 32 bits has room for. */
const MARGIN = (32 - SIDE) / 2;

/**
 * Reads joins straight from walls that are whole squares, which is many times faster. A disc crosses from one square to
 * the next if it fits at an end or the middle of the edge between them. Undefined if `radius`, in squares, is too large.
 */
export function wholeSquareJoins(
  isWall: (column: number, row: number) => boolean,
  radius: number,
): ((column: number, row: number) => Joins) | undefined {
  const reach = Math.ceil(radius) + 1;
  if (reach > MARGIN) return undefined;
  const walls = new Int32Array(SIDE + 2 * MARGIN);

  /** For a point at some place in a square: a row's bits for the squares in which the disc fits at that place. */
  function fitsAt(x: number, y: number): (row: number) => number {
    const near: number[] = [];
    for (let down = 1 - reach; down < reach; down++)
      for (let across = 1 - reach; across < reach; across++)
        if (squaredGap(x, across, across + 1) + squaredGap(y, down, down + 1) < radius * radius - 1e-9)
          near.push(MARGIN + across, MARGIN + down);
    return (row) => {
      let blocked = 0;
      for (let at = 0; at < near.length; at += 2) blocked |= walls[row + near[at + 1]] >>> near[at];
      return ~blocked;
    };
  }
  const [corner, topEdge, leftEdge, middle] = [
    fitsAt(0, 0),
    fitsAt(0.5, 0),
    fitsAt(0, 0.5),
    fitsAt(0.5, 0.5),
  ];

  return (patchColumn, patchRow) => {
    let anyWall = 0;
    for (let row = -reach; row < SIDE + reach; row++) {
      let bits = 0;
      for (let column = -reach; column < SIDE + reach; column++)
        if (isWall(patchColumn * SIDE + column, patchRow * SIDE + row)) bits |= 1 << (MARGIN + column);
      anyWall |= walls[MARGIN + row] = bits;
    }
    if (anyWall === 0) return ALL_JOINED;
    const joins = new Uint8Array(SQUARES);
    for (let row = 0; row < SIDE; row++) {
      const lower = corner(row + 1);
      const left = corner(row) | leftEdge(row) | lower;
      const below = lower | topEdge(row + 1) | (lower >>> 1);
      const open = middle(row) | topEdge(row) | left | (left >>> 1) | below;
      for (let column = 0; column < SIDE; column++) {
        joins[row * SIDE + column] =
          (((open >>> column) & 1) * OPEN) |
          (((left >>> (column + 1)) & 1) << RIGHT) |
          (((below >>> column) & 1) << BELOW) |
          (((lower >>> (column + 1)) & 1) << BELOW_RIGHT) |
          (((lower >>> column) & 1) << BELOW_LEFT);
      }
    }
    return joins;
  };
}
