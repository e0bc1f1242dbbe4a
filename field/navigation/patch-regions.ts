import { ACROSS, DOWN } from "./disc.ts";
import { ALL_JOINED, JOIN_WAYS, OPEN, type Joins } from "./joins.ts";
import { SHIFT, SIDE, SQUARES } from "./patch.ts";

/** A patch cut into regions: the sets of its squares between which a disc can go without leaving the patch. */
export type PatchRegions = {
  joins: Joins;
  /** For each square, its region's number counting from 1, or 0 where the disc does not fit. */
  numbers: Uint8Array;
  /** For each region, its square that is nearest to the middle of the patch. */
  middles: number[];
};

/** Regions are numbered in a byte. Only squares that all stand alone could need more, and they lead nowhere. */
const MOST_REGIONS = 255;

const fromMiddle = (square: number): number =>
  (2 * (square & (SIDE - 1)) - SIDE + 1) * (2 * (square & (SIDE - 1)) - SIDE + 1) +
  (2 * (square >> SHIFT) - SIDE + 1) * (2 * (square >> SHIFT) - SIDE + 1);
const MIDDLE_FIRST = Uint8Array.from({ length: SQUARES }, (_, square) => square).sort(
  (a, b) => fromMiddle(a) - fromMiddle(b) || a - b,
);

/** For each square, the joins that stay inside the patch. */
const INSIDE = Uint8Array.from({ length: SQUARES }, (_, square) =>
  JOIN_WAYS.reduce((bits, way) => {
    const leaves = (((square & (SIDE - 1)) + ACROSS[way]) | ((square >> SHIFT) + DOWN[way])) >> SHIFT;
    return leaves ? bits : bits | (1 << way);
  }, 0),
);

// Working values. None outlives a call.
const parents = new Uint8Array(SQUARES);
const numberOfRoot = new Uint8Array(SQUARES);

function rootOf(square: number): number {
  while (parents[square] !== square) square = parents[square] = parents[parents[square]];
  return square;
}

function cut(joins: Joins): PatchRegions {
  for (let square = 0; square < SQUARES; square++) parents[square] = square;
  for (let square = 0; square < SQUARES; square++) {
    const root = rootOf(square);
    for (let ways = joins[square] & INSIDE[square]; ways !== 0; ways &= ways - 1) {
      const way = 31 - Math.clz32(ways & -ways);
      const next = square + ACROSS[way] + DOWN[way] * SIDE;
      if (joins[next] & OPEN) parents[rootOf(next)] = root;
    }
  }
  const numbers = new Uint8Array(SQUARES);
  const middles: number[] = [];
  numberOfRoot.fill(0);
  for (let rank = 0; rank < SQUARES; rank++) {
    const square = MIDDLE_FIRST[rank];
    if ((joins[square] & OPEN) === 0) continue;
    const root = rootOf(square);
    if (numberOfRoot[root] === 0 && middles.length < MOST_REGIONS) numberOfRoot[root] = middles.push(square);
    numbers[square] = numberOfRoot[root];
  }
  return { joins, numbers, middles };
}

const ONE_REGION = cut(ALL_JOINED);

export const regionsOf = (joins: Joins): PatchRegions => (joins === ALL_JOINED ? ONE_REGION : cut(joins));

/** By which of the nine patches round and including its own it leads into: each square and way of a join. */
const CROSSINGS = Array.from({ length: 9 }, (): number[] => []);
for (let square = 0; square < SQUARES; square++) {
  for (const way of JOIN_WAYS) {
    const column = (square & (SIDE - 1)) + ACROSS[way];
    const row = (square >> SHIFT) + DOWN[way];
    const side = (column >> SHIFT) + 3 * (row >> SHIFT) + 4;
    if (side !== 4) CROSSINGS[side].push(square, 1 << way, (column & (SIDE - 1)) + (row & (SIDE - 1)) * SIDE);
  }
}

/** Calls back with the numbers of two regions for each join between a patch and the one on a `side` of it, from 0 to 8. */
export function forEachCrossing(
  own: PatchRegions,
  other: PatchRegions,
  side: number,
  crosses: (own: number, other: number) => void,
): void {
  for (let isBack = 0; isBack < 2; isBack++) {
    const crossings = CROSSINGS[isBack ? 8 - side : side];
    const from = isBack ? other : own;
    const to = isBack ? own : other;
    let last = 0;
    for (let at = 0; at < crossings.length; at += 3) {
      const a = from.numbers[crossings[at]];
      const b = to.numbers[crossings[at + 2]];
      if (a === 0 || b === 0 || a * 256 + b === last || !(from.joins[crossings[at]] & crossings[at + 1]))
        continue;
      last = a * 256 + b;
      crosses(isBack ? b : a, isBack ? a : b);
    }
  }
}
