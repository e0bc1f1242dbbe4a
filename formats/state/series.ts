import { LONGEST_RUN } from "./runs.ts";
import type { Numbers } from "./typed-arrays.ts";

/** Numbers in a row, as values and how many times each repeats. */
export type Series = [values: number[] | Numbers, repeats: number[] | Numbers];

/** Fewer numbers than this are quicker to write one by one than to copy into a typed array. */
const SHORT = 48;

/** Gathers a series. */
export class SeriesWriter {
  private readonly values: number[] = [];
  private readonly repeats: number[] = [];
  private last = NaN;
  private run = 0;

  add(value: number): void {
    if (this.run > 0) {
      if (this.run < LONGEST_RUN && Object.is(value, this.last)) return void this.run++;
      this.repeats.push(this.run);
    }
    this.values.push((this.last = value));
    this.run = 1;
  }

  finish(): Series | undefined {
    const { values, repeats, run } = this;
    if (run === 0) return undefined;
    repeats.push(run);
    // MessagePack would write -0 as the integer 0.
    if (values.length < SHORT && !values.some((value) => Object.is(value, -0))) return [values, repeats];
    const areWhole = values.every((value) => Object.is(value | 0, value));
    return [areWhole ? new Int32Array(values) : new Float64Array(values), new Uint8Array(repeats)];
  }
}

/** Gives a series' numbers one after another, and throws past its end. */
export function seriesReader([values, repeats]: Series = [[], []]): () => number {
  let [place, left] = [-1, 0];
  return () => {
    if (left === 0) {
      left = repeats[++place];
      if (!(Number.isInteger(left) && left > 0 && left <= LONGEST_RUN && typeof values[place] === "number"))
        throw new RangeError("a column is too short");
    }
    left--;
    return values[place];
  };
}
