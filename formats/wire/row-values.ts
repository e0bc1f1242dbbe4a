import { withCapacity } from "./dead-reckoning.ts";

/** A number from 0 to 255 for each row, which starts at 0. A change is two numbers: the rows since the last, and the value. */
export class RowValues {
  /** Those made by `set` since `begin`. */
  changes: number[] = [];
  private values = new Uint8Array(0);
  private lastRow = 0;

  /** Starts a frame. */
  begin(rows: number): void {
    this.values = withCapacity(this.values, rows);
    this.changes = [];
    this.lastRow = 0;
  }

  /** Rows must be set in order. */
  set(row: number, value: number): void {
    if (value === this.values[row]) return;
    this.values[row] = value;
    this.changes.push(row - this.lastRow, value);
    this.lastRow = row;
  }

  at(row: number): number {
    return this.values[row];
  }

  /** The receiver's end of a frame. */
  apply(rows: number, changes: readonly number[]): void {
    this.begin(rows);
    for (let next = 0, row = 0; next < changes.length; next += 2)
      this.values[(row += changes[next])] = changes[next + 1];
  }

  /** The changes that bring a new receiver up to date. */
  keyframe(): number[] {
    const fresh = new RowValues();
    fresh.begin(this.values.length);
    this.values.forEach((value, row) => fresh.set(row, value));
    return fresh.changes;
  }
}
