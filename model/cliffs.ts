/** Metres that are climbed from one cell to the next. A slope of 50° rises by 1.2 cells, and that is no cliff. */
export const usualStep = (cellSize: number): number => Math.max(0.5, 1.3 * cellSize);

/** 1 for each cell whose height is NaN, and for each on the upper edge of a drop of more than `step` metres. */
export function blockCliffs(heights: Float32Array, width: number, step: number): Uint8Array {
  const blocked = new Uint8Array(heights.length);
  const compare = (a: number, b: number): void => {
    if (Math.abs(heights[a] - heights[b]) > step) blocked[heights[a] > heights[b] ? a : b] = 1;
  };
  for (let cell = 0; cell < heights.length; cell++) {
    if (Number.isNaN(heights[cell])) blocked[cell] = 1;
    if (cell % width > 0) compare(cell, cell - 1);
    if (cell >= width) compare(cell, cell - width);
  }
  return blocked;
}
