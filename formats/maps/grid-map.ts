import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Vec } from "../../model/vec.ts";

/** What every map is read into: the arguments of `gridTerrain`. */
export type GridMap = {
  rows: string[];
  cellSize: number;
  origin?: Vec;
  heights?: Float32Array;
  speeds?: Readonly<Record<string, number>>;
  step?: number;
  notes?: string[];
};

/** Refuses a size past the limit, before anything that large is made. */
export function checkSize(width: number, height: number): void {
  if (width <= LIMITS.gridSide && height <= LIMITS.gridSide) return;
  throw new InputError(
    `The map is ${width} × ${height} cells, past the limit of ${LIMITS.gridSide} × ${LIMITS.gridSide}`,
  );
}

/** What a cell's number stands for: ground, wall, and then grounds of other speeds. */
export const CELL_CHARACTERS = ".#abcdefghijklmnopqrstuvwxyzABCDEF";

/** Rows of text from cells that hold places in `CELL_CHARACTERS`. */
export function toRows(cells: Uint8Array, width: number): string[] {
  const characters = new Uint8Array(cells.length);
  for (let cell = 0; cell < cells.length; cell++) characters[cell] = CELL_CHARACTERS.charCodeAt(cells[cell]);
  const text = new TextDecoder().decode(characters);
  return Array.from({ length: cells.length / width }, (_, row) => text.slice(row * width, (row + 1) * width));
}
