import type { Vec } from "../../model/vec.ts";

/** Rows by where they stand: an endless grid of square cells, folded into a table of chains. */
export class NeighbourGrid {
  private heads = new Int32Array(0);
  private next = new Int32Array(0);
  private mask = 0;
  private stride = 0;
  private perMetre = 1;

  /** What `gather` found. */
  readonly found = new Int32Array(256);

  /** Empties it, ready for about `count` rows that are all below `rows`. */
  reset(count: number, rows: number, cellSize: number): this {
    let size = 256;
    while (size < 2 * count) size *= 2;
    if (this.heads.length < size) this.heads = new Int32Array(size);
    if (this.next.length < rows) this.next = new Int32Array(rows);
    this.heads.fill(-1, 0, size);
    this.mask = size - 1;
    // A golden-ratio stride spreads the grid's rows evenly through the table, whatever the army's outline.
    this.stride = Math.floor(size * 0.381966) | 1;
    this.perMetre = 1 / cellSize;
    return this;
  }

  hasRoomFor(row: number): boolean {
    return row < this.next.length && row <= this.mask;
  }

  insert(row: number, x: number, y: number): void {
    const cell = this.cellAt(x, y) & this.mask;
    this.next[row] = this.heads[cell];
    this.heads[cell] = row;
  }

  /** Fills `found` with every row within one cell's size of a point, and some further off. Returns how many. */
  gather(x: number, y: number): number {
    const { heads, next, mask, stride, found } = this;
    let count = 0;
    let first = (this.cellAt(x, y) - stride - 1) | 0;
    for (let line = 0; line < 3; line++, first = (first + stride) | 0) {
      for (let column = 0; column < 3; column++) {
        for (let row = heads[(first + column) & mask]; row >= 0 && count < 256; row = next[row])
          found[count++] = row;
      }
    }
    return count;
  }

  /** Whether a row passes a test, of those within `reach` of a point and some further off. */
  some({ x, y }: Vec, reach: number, test: (row: number) => boolean): boolean {
    const { heads, next, mask, stride, perMetre } = this;
    const columns = Math.floor((x + reach) * perMetre) - Math.floor((x - reach) * perMetre);
    const lines = Math.floor((y + reach) * perMetre) - Math.floor((y - reach) * perMetre);
    let first = this.cellAt(x - reach, y - reach);
    for (let line = 0; line <= lines; line++, first = (first + stride) | 0) {
      for (let column = 0; column <= columns; column++) {
        for (let row = heads[(first + column) & mask]; row >= 0; row = next[row]) if (test(row)) return true;
      }
    }
    return false;
  }

  private cellAt(x: number, y: number): number {
    return (Math.floor(x * this.perMetre) + Math.imul(Math.floor(y * this.perMetre), this.stride)) | 0;
  }
}
