import { distance, type Vec } from "../../model/vec.ts";
import { ACROSS, DOWN } from "./disc.ts";
import { SIDE } from "./patch.ts";
import type { GroundSpeeds } from "./wall-source.ts";
import type { Walls } from "./walls.ts";

/** Metres to either side of a path within which slow ground counts, however wide the squad. */
const WIDEST = 12;

/** Metres more, since only eight points round a squad are looked at, and its path is smoothed afterwards. */
const MARGIN = 1.25;

/** The share of the slowness at a squad's flanks that is counted. It is below 1 so that a narrow causeway still pays. */
const FLANK_SHARE = 0.75;

/** About the share of its members' top speed at which a squad marches. On slower ground they use the rest. */
const PACE_SHARE = 0.85;

/** What each of those points costs if it is on slower ground. It keeps a squad in the middle of a road that is too narrow for it. */
const CENTRING = 0.01;

/** What ground costs one search: seconds for what takes one second at full speed. */
export class Slowness {
  private readonly halfWidth: number;

  constructor(
    private readonly speeds: GroundSpeeds,
    private readonly square: number,
    halfWidth: number,
    /** The least that the search may come across. */
    readonly least = 1,
  ) {
    this.halfWidth = halfWidth > 0 ? Math.min(halfWidth, WIDEST) + MARGIN : 0;
  }

  /** A squad waits for members who are in slow ground, so that costs more than the middle alone would. */
  at(x: number, y: number): number {
    const { speeds, halfWidth } = this;
    const own = speeds.at(x, y);
    let slowest = own;
    let slower = 0;
    for (let way = halfWidth > 0 ? 0 : 8; way < 8; way++) {
      const span = way < 4 ? halfWidth : halfWidth * Math.SQRT1_2;
      const speed = speeds.at(x + ACROSS[way] * span, y + DOWN[way] * span);
      if (speed < slowest) slowest = speed;
      if (speed < own) slower++;
    }
    return (1 + slower * CENTRING) / own + FLANK_SHARE * Math.max(0, PACE_SHARE / slowest - 1 / own);
  }

  /** What a straight line costs, in metres at full speed. */
  along(a: Vec, b: Vec): number {
    const span = distance(a, b);
    // A line with no width of its own is looked at closely, or it would cut corners.
    const count = Math.ceil((span / this.square) * (this.halfWidth > 0 ? 1 : 4));
    let sum = 0;
    for (let sample = 0.5; sample < count; sample++)
      sum += this.at(a.x + ((b.x - a.x) * sample) / count, a.y + ((b.y - a.y) * sample) / count);
    return count > 0 ? (sum * span) / count : 0;
  }
}

/** The slowness of a patch's quickest row, and of its quickest column. */
export type CrossingSlowness = { across: number; down: number };

/** `open` is 0 for each square that is not ground. Undefined where ground has no speeds. */
export function crossingSlowness(
  { source: { speeds }, left, top, square }: Walls,
  column: number,
  row: number,
  open: Uint8Array,
): CrossingSlowness | undefined {
  if (!speeds) return undefined;
  // Rows, then columns. What is not ground counts as the mean of what is.
  const sums = new Array<number>(2 * SIDE).fill(0);
  const missing = new Array<number>(2 * SIDE).fill(SIDE);
  let total = 0;
  let count = 0;
  for (let down = 0; down < SIDE; down++) {
    for (let across = 0; across < SIDE; across++) {
      if (open[down * SIDE + across] === 0) continue;
      const slowness =
        1 /
        speeds.at(left + (column * SIDE + across + 0.5) * square, top + (row * SIDE + down + 0.5) * square);
      sums[down] += slowness;
      sums[SIDE + across] += slowness;
      missing[down]--;
      missing[SIDE + across]--;
      total += slowness;
      count++;
    }
  }
  const means = sums.map((sum, line) => (sum + (missing[line] * total) / (count || 1)) / SIDE);
  return { across: Math.min(...means.slice(0, SIDE)), down: Math.min(...means.slice(SIDE)) };
}
