import { withoutZ } from "../../model/axes.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";
import type { Vec } from "../../model/vec.ts";
import { isInWorld } from "./wall-source.ts";

/** How rows of text lie on the ground. */
export type GridOptions = {
  /** Metres along a cell, from 0.05 to 100. Default 1. */
  cellSize?: number;
  /** Where the first cell's corner is. Default (0, 0). */
  origin?: Vec;
  /** Metres above the plane at the middle of each cell, row by row. */
  heights?: ArrayLike<number>;
};

/** A checked grid. `ground` holds 1 for each walkable cell, row by row. */
export type Grid = {
  ground: Uint8Array;
  width: number;
  height: number;
  cellSize: number;
  origin: Vec;
  heights: Float32Array | undefined;
};

const DOT = ".".charCodeAt(0);
const HASH = "#".charCodeAt(0);

/** Checks and copies what `gridTerrain` was given. */
export function readGrid(rows: readonly string[], options: GridOptions = {}): Grid {
  if (typeof options !== "object" || options === null) {
    throw new InputError("The grid's options must be an object, such as { cellSize: 1 }");
  }
  const { cellSize = 1, origin = { x: 0, y: 0 }, heights, ...others } = options;
  for (const name of Object.keys(others)) {
    throw new InputError(`A grid has no option ${quote(name)}: use cellSize, origin or heights`);
  }
  if (typeof cellSize !== "number" || !(cellSize >= 0.05 && cellSize <= 100)) {
    throw new InputError("cellSize must be a number of metres from 0.05 to 100");
  }
  if (!Number.isFinite(origin?.x) || !Number.isFinite(origin.y)) {
    throw new InputError("origin must be a point, such as { x: 0, y: 0 }");
  }
  withoutZ(origin, "origin");
  const { ground, width, height } = readCells(rows);
  const far = { x: origin.x + width * cellSize, y: origin.y + height * cellSize };
  if (!isInWorld(origin.x, origin.y) || !isInWorld(far.x, far.y)) {
    throw new InputError(
      `The map runs from (${origin.x}, ${origin.y}) to (${far.x}, ${far.y}), past the limit of ` +
        `±${LIMITS.coordinate} m: use a smaller cellSize, or move it nearer to (0, 0)`,
    );
  }
  const copied = heights?.length === ground.length ? Float32Array.from(heights) : undefined;
  if (heights !== undefined && !copied?.every(Number.isFinite)) {
    throw new InputError(`heights must hold one finite number for each of the ${ground.length} cells`);
  }
  return { ground, width, height, cellSize, origin: { x: origin.x, y: origin.y }, heights: copied };
}

function readCells(rows: readonly string[]): Pick<Grid, "ground" | "width" | "height"> {
  if (!Array.isArray(rows) || typeof rows[0] !== "string" || rows[0] === "") {
    throw new InputError('A grid needs a list of rows of text, such as ["..#", "..."]');
  }
  const width = rows[0].length;
  const height = rows.length;
  if (width > LIMITS.gridSide || height > LIMITS.gridSide) {
    throw new InputError(
      `The grid is ${width} × ${height} cells, past the limit of ${LIMITS.gridSide} × ${LIMITS.gridSide}`,
    );
  }
  const ground = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    const text: unknown = rows[row];
    if (typeof text !== "string") throw new InputError(`Row ${row + 1} of the grid must be text`);
    if (text.length !== width) {
      throw new InputError(
        `Row ${row + 1} of the grid has ${text.length} cells but row 1 has ${width}: make every row the same length`,
      );
    }
    for (let column = 0; column < width; column++) {
      ground[row * width + column] = text.charCodeAt(column) === DOT ? 1 : 0;
    }
  }
  if (!ground.includes(1)) throw new InputError('The grid has no walkable ground: mark some cells with "."');
  return { ground, width, height };
}

/** A grid as rows of "." and "#". */
export function rowsOf({ ground, width, height }: Grid): string[] {
  const text = new TextDecoder().decode(ground.map((cell) => (cell ? DOT : HASH)));
  return Array.from({ length: height }, (_, row) => text.slice(row * width, (row + 1) * width));
}
