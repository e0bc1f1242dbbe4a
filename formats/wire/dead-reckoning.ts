import type { Vec } from "../../model/vec.ts";

const STEPS_PER_METRE = 256;
/** Keeps every coordinate on the field above 0, which stands for no point at all. */
const BIAS = 2 ** 22;
/** Metres in one frame past which a point has jumped, and is not expected to go on so. */
export const JUMP_DISTANCE = 5;
/** Whole numbers kept for each row: x, y, and how far each moves in a frame. */
const STRIDE = 4;

const toSteps = (metres: number): number =>
  Number.isNaN(metres) ? 0 : Math.round(metres * STEPS_PER_METRE) + BIAS;

/** A copy with capacity for `length` numbers, or the array itself if it has it. */
export function withCapacity<Numbers extends Int32Array | Float64Array | Uint8Array>(
  numbers: Numbers,
  length: number,
): Numbers {
  if (numbers.length >= length) return numbers;
  const grown = new (numbers.constructor as new (length: number) => Numbers)(2 * length);
  grown.set(numbers);
  return grown;
}

/**
 * Points that both ends move by dead reckoning, in whole numbers, so that they always agree.
 * A correction is five numbers: the rows since the last correction, then what to add to that row's four.
 */
export class ReckonedPoints {
  protected state = new Int32Array(0);
  protected rows = 0;

  /** Moves every point on by a frame. */
  advance(rows: number): void {
    const state = (this.state = withCapacity(this.state, STRIDE * rows));
    state.fill(0, STRIDE * rows, STRIDE * this.rows);
    this.rows = rows;
    for (let at = 0; at < STRIDE * rows; at += STRIDE) {
      state[at] += state[at + 2];
      state[at + 1] += state[at + 3];
    }
  }

  correct(corrections: readonly number[]): void {
    for (let next = 0, row = 0; next < corrections.length;) {
      row += corrections[next++];
      for (let part = 0; part < STRIDE; part++) this.state[STRIDE * row + part] += corrections[next++];
    }
  }

  pointAt(row: number): Vec | null {
    const x = this.state[STRIDE * row];
    return x
      ? { x: (x - BIAS) / STEPS_PER_METRE, y: (this.state[STRIDE * row + 1] - BIAS) / STEPS_PER_METRE }
      : null;
  }

  /** Writes x and y for each row in metres, or NaN. */
  copyTo(points: Float64Array): void {
    const { state } = this;
    for (let row = 0; row < this.rows; row++) {
      const x = state[STRIDE * row];
      points[2 * row] = x ? (x - BIAS) / STEPS_PER_METRE : NaN;
      points[2 * row + 1] = x ? (state[STRIDE * row + 1] - BIAS) / STEPS_PER_METRE : NaN;
    }
  }
}

/** The sender's end. It sends only the points that dead reckoning gets wrong. */
export class PointEncoder extends ReckonedPoints {
  private lastSeen = new Int32Array(0);
  private readonly toleranceSquared: number;

  /** `tolerance` is the most metres by which the receiver may be wrong. */
  constructor(tolerance: number) {
    super();
    this.toleranceSquared = (tolerance * STEPS_PER_METRE - Math.SQRT1_2) ** 2;
  }

  /** The corrections for one frame. A row has no point where x is NaN, or where `shown` has 0. */
  update(rows: number, xs: ArrayLike<number>, ys: ArrayLike<number>, shown?: Uint8Array): number[] {
    this.advance(rows);
    const { state, toleranceSquared } = this;
    const lastSeen = (this.lastSeen = withCapacity(this.lastSeen, 2 * rows));
    const corrections: number[] = [];
    for (let row = 0, last = 0; row < rows; row++) {
      const x = shown && !shown[row] ? 0 : toSteps(xs[row]);
      const y = x && toSteps(ys[row]);
      const at = STRIDE * row;
      const offX = x - state[at];
      const offY = y - state[at + 1];
      if (offX * offX + offY * offY > toleranceSquared) {
        const stepX = x - lastSeen[2 * row];
        const stepY = y - lastSeen[2 * row + 1];
        const walked = Math.abs(stepX) + Math.abs(stepY) < JUMP_DISTANCE * STEPS_PER_METRE ? 1 : 0;
        // `| 0` keeps -0, which MessagePack writes as a float, out.
        corrections.push(
          row - last,
          offX,
          offY,
          (walked * stepX - state[at + 2]) | 0,
          (walked * stepY - state[at + 3]) | 0,
        );
        last = row;
      }
      lastSeen[2 * row] = x;
      lastSeen[2 * row + 1] = y;
    }
    this.correct(corrections);
    return corrections;
  }

  /** The corrections that bring a new receiver up to date. */
  keyframe(): number[] {
    const corrections: number[] = [];
    for (let row = 0, last = 0; row < this.rows; row++) {
      if (!this.state[STRIDE * row]) continue;
      corrections.push(row - last, ...this.state.subarray(STRIDE * row, STRIDE * (row + 1)));
      last = row;
    }
    return corrections;
  }
}
