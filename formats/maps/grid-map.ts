import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Vec } from "../../model/vec.ts";

/** What every map is read into: the arguments of `gridTerrain`. */
export type GridMap = {
  rows: string[];
  cellSize: number;
  origin?: Vec;
  heights?: Float32Array;
  speeds?: Record<string, number>;
};

/** Refuses a size past the limit, before anything that large is made. */
export function checkSize(width: number, height: number): void {
  if (width <= LIMITS.gridSide && height <= LIMITS.gridSide) return;
  throw new InputError(
    `The map is ${width} × ${height} cells, past the limit of ${LIMITS.gridSide} × ${LIMITS.gridSide}`,
  );
}

const GROUND = ".".charCodeAt(0);
const WALL = "#".charCodeAt(0);

/** Rows of text from cells that hold 0 for ground. */
export function toRows(blocked: Uint8Array, width: number): string[] {
  const characters = new Uint8Array(blocked.length);
  for (let cell = 0; cell < blocked.length; cell++) characters[cell] = blocked[cell] ? WALL : GROUND;
  const text = new TextDecoder().decode(characters);
  return Array.from({ length: blocked.length / width }, (_, row) =>
    text.slice(row * width, (row + 1) * width),
  );
}
