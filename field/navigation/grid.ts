import { withoutZ } from "../../model/axes.ts";
import { blockCliffs, usualStep } from "../../model/cliffs.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";
import type { Vec } from "../../model/vec.ts";
import { readKinds, type GroundKind } from "./speeds.ts";
import { isInWorld } from "./wall-source.ts";

/** How rows of text lie on the ground. */
export type GridOptions = {
  /** Metres along a cell, from 0.05 to 100. Default 1. */
  cellSize?: number;
  /** Where the first cell's corner is. Default (0, 0). */
  origin?: Vec;
  /** Metres above the plane at the middle of each cell, row by row. */
  heights?: ArrayLike<number>;
  /** The most that `heights` may differ between neighbours before the higher is a wall. Default 0.5 m, or 1.3 cells if that is more. */
  step?: number;
  /** Lines that the terrain shows as its `notes`. */
  notes?: readonly string[];
  /** Characters that are ground, each with the share of their speed at which units cross it, from 0.05 to 4. */
  speeds?: Readonly<Record<string, number>>;
};

/** A checked grid. `ground` holds each cell's place in `kinds`, row by row: 0 for a wall. */
export type Grid = {
  ground: Uint8Array;
  kinds: GroundKind[];
  width: number;
  height: number;
  cellSize: number;
  origin: Vec;
  heights: Float32Array | undefined;
  step: number | undefined;
  notes: readonly string[];
};

/** Checks and copies what `gridTerrain` was given. */
export function readGrid(rows: readonly string[], options: GridOptions = {}): Grid {
  if (typeof options !== "object" || options === null) {
    throw new InputError("The grid's options must be an object, such as { cellSize: 1 }");
  }
  const { cellSize = 1, origin = { x: 0, y: 0 }, heights, step, speeds, notes = [], ...others } = options;
  for (const name of Object.keys(others)) {
    throw new InputError(
      `A grid has no option ${quote(name)}: use cellSize, origin, heights, step, speeds or notes`,
    );
  }
  if (typeof cellSize !== "number" || !(cellSize >= 0.05 && cellSize <= 100)) {
    throw new InputError("cellSize must be a number of metres from 0.05 to 100");
  }
  if (!Number.isFinite(origin?.x) || !Number.isFinite(origin.y)) {
    throw new InputError("origin must be a point, such as { x: 0, y: 0 }");
  }
  withoutZ(origin, "origin");
  if (step !== undefined && !(typeof step === "number" && step >= 0)) {
    throw new InputError("step must be a number of metres from 0, or Infinity for no cliffs");
  }
  if (!Array.isArray(notes) || notes.some((note) => typeof note !== "string")) {
    throw new InputError("notes must be a list of lines of text");
  }
  const kinds = readKinds(speeds);
  const { ground, width, height } = readCells(rows, kinds);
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
  if (copied && step !== Infinity) addCliffs(ground, copied, width, step ?? usualStep(cellSize));
  return {
    ground,
    kinds,
    width,
    height,
    cellSize,
    origin: { x: origin.x, y: origin.y },
    heights: copied,
    // JSON has no Infinity, and a host may store what `toGrid` gives.
    step: step === Infinity ? Number.MAX_VALUE : step,
    notes: Object.freeze([...notes]),
  };
}

function addCliffs(ground: Uint8Array, heights: Float32Array, width: number, step: number): void {
  const ofGround = heights.map((height, cell) => (ground[cell] === 0 ? NaN : height));
  // Heights are rounded to 32 bits, which must not make a cliff of a rise of just `step`.
  const blocked = blockCliffs(ofGround, width, step + 0.001);
  for (let cell = 0; cell < ground.length; cell++) if (blocked[cell]) ground[cell] = 0;
}

function readCells(rows: readonly string[], kinds: GroundKind[]): Pick<Grid, "ground" | "width" | "height"> {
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
  const kindOf = new Uint8Array(0x10000);
  kinds.forEach(({ character }, kind) => (kindOf[character.charCodeAt(0)] = kind));
  for (let row = 0; row < height; row++) {
    const text: unknown = rows[row];
    if (typeof text !== "string") throw new InputError(`Row ${row + 1} of the grid must be text`);
    if (text.length !== width) {
      throw new InputError(
        `Row ${row + 1} of the grid has ${text.length} cells but row 1 has ${width}: make every row the same length`,
      );
    }
    for (let column = 0; column < width; column++) {
      ground[row * width + column] = kindOf[text.charCodeAt(column)];
    }
  }
  if (!ground.some(Boolean))
    throw new InputError('The grid has no walkable ground: mark some cells with "."');
  return { ground, width, height };
}

/** A grid as rows of text, with "#" for every wall. */
export function rowsOf({ ground, kinds, width, height }: Grid): string[] {
  const codes = kinds.map(({ character }) => character.charCodeAt(0));
  const line = new Array<number>(width);
  return Array.from({ length: height }, (_, row) => {
    for (let column = 0; column < width; column++) line[column] = codes[ground[row * width + column]];
    return String.fromCharCode(...line);
  });
}
