import { NeighbourGrid } from "../units/neighbour-grid.ts";

/** Pairs of units that are near enough to touch before they are listed again. */
export class Contacts {
  /** Rows, two by two. */
  pairs = new Int32Array(256);
  count = 0;
  /** Steps for which the list holds. Set it to 0 after moving anyone by other means than a step. */
  stepsLeft = 0;
  /** The rows of units that are in no squad, as of a version of the roster. */
  loose = { version: -1, rows: [] as number[] };
  readonly grid = new NeighbourGrid();
  /** While listing, by row: a unit's radius and how far it can go before the next list. */
  reach = new Float32Array(0);
  /**
   * For one step: chains of those who are very near a unit. A link is a row, the least gap to keep from it, and where the
   * next link ends, or 0. By row, where its first link ends.
   */
  close = new Float64Array(0);
  closeCount = 0;
  firstClose = new Int32Array(0);

  /** Has a unit keep at least some metres from another in this step. */
  keepFrom(row: number, other: number, least: number): void {
    if (this.closeCount === this.close.length) {
      const larger = new Float64Array(2 * this.closeCount + 96);
      larger.set(this.close);
      this.close = larger;
    }
    const { close, firstClose, closeCount } = this;
    close[closeCount] = other;
    close[closeCount + 1] = least;
    close[closeCount + 2] = firstClose[row];
    firstClose[row] = this.closeCount = closeCount + 3;
  }
}
