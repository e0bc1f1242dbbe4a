import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { InputError } from "../model/input-error.ts";
import type { Box, Terrain } from "../model/terrain.ts";
import { clamp, type Vec } from "../model/vec.ts";

/** A terrain as a grid of samples: plain JSON, under 400 kB whatever the terrain, or twice that with speeds. */
export type GroundPicture = {
  /** The least corner of the first cell. */
  origin: Vec;
  /** Metres along a cell's side. */
  cellSize: number;
  columns: number;
  rows: number;
  /** Whether all that lies outside the picture is wall. */
  enclosed: boolean;
  /** Metres from the lowest ground to the highest. */
  relief: number;
  /** Packed. `groundCells` reads it. */
  cells: string;
  /** Packed, where ground has speeds. `groundSpeeds` reads it. */
  speeds?: string;
};

/** A cell that cannot be walked on. */
export const WALL = 0;
/** Steps of height from the lowest ground, which is 1, to the highest. */
export const HEIGHT_STEPS = 254;
/** Steps of speed up to that of plain ground. */
export const FULL_SPEED = 20;

const MAX_CELLS = 512 * 512;
/** Every WebGL device takes a texture this wide. */
const MAX_SIDE = 2048;
const FINEST_CELL = 0.25;

type Grid = Pick<GroundPicture, "origin" | "cellSize" | "columns" | "rows">;

/** Samples a terrain within its bounds, or `around` if it has none. Null stands for a flat, open plain. */
export function groundPicture(terrain: Terrain | undefined, around: Box): GroundPicture | null {
  if (!terrain) return null;
  const grid = gridOver(terrain.bounds ?? around);
  const heights = sampleHeights(terrain, grid);
  let low = Infinity;
  let high = -Infinity;
  for (const height of heights) {
    if (height < low) low = height;
    if (height > high) high = height;
  }
  const relief = Math.max(0, high - low);
  const cells = new Uint8Array(heights.length).map((_, cell) =>
    Number.isNaN(heights[cell])
      ? WALL
      : 1 + Math.round(((heights[cell] - low) / (relief || 1)) * HEIGHT_STEPS),
  );
  const enclosed = terrain.bounds !== undefined;
  const speeds =
    terrain.speedAt &&
    cells.map((level, cell) =>
      level === WALL
        ? 0
        : clamp(Math.round((terrain.speedAt?.(middleOf(grid, cell)) || 1) * FULL_SPEED), 1, 255),
    );
  if (!enclosed && relief === 0 && !speeds && !cells.includes(WALL)) return null;
  return { ...grid, enclosed, relief, cells: pack(cells), ...(speeds && { speeds: pack(speeds) }) };
}

/** One byte a cell, row by row: `WALL`, or 1 plus the cell's steps of height. */
export const groundCells = (picture: GroundPicture): Uint8Array => unpack(picture.cells);

/** One byte a cell, in which `FULL_SPEED` is plain ground. Undefined where there is no other. */
export const groundSpeeds = ({ speeds }: GroundPicture): Uint8Array | undefined =>
  speeds === undefined ? undefined : unpack(speeds);

const pack = (bytes: Uint8Array): string => btoa(strFromU8(deflateSync(bytes), true));
const unpack = (text: string): Uint8Array => inflateSync(strToU8(atob(text), true));

const middleOf = ({ origin, cellSize, columns }: Grid, cell: number): Vec => ({
  x: origin.x + ((cell % columns) + 0.5) * cellSize,
  y: origin.y + (Math.floor(cell / columns) + 0.5) * cellSize,
});

/** Cells are a power of two wide and aligned to the origin, so that their edges fall on a grid map's own. */
function gridOver({ min, max }: Box): Grid {
  if (![max.x - min.x, max.y - min.y].every((span) => Number.isFinite(span) && span >= 0)) {
    throw new InputError("The ground to picture needs a finite box, with min no greater than max.");
  }
  for (let cellSize = FINEST_CELL; ; cellSize *= 2) {
    const origin = { x: Math.floor(min.x / cellSize) * cellSize, y: Math.floor(min.y / cellSize) * cellSize };
    const columns = Math.max(1, Math.ceil((max.x - origin.x) / cellSize));
    const rows = Math.max(1, Math.ceil((max.y - origin.y) / cellSize));
    if (columns * rows <= MAX_CELLS && Math.max(columns, rows) <= MAX_SIDE) {
      return { origin, cellSize, columns, rows };
    }
  }
}

/** NaN marks a wall. */
function sampleHeights(terrain: Terrain, grid: Grid): Float32Array {
  return new Float32Array(grid.columns * grid.rows).map((_, cell) => {
    const at = middleOf(grid, cell);
    return terrain.isWalkable(at) ? terrain.heightAt?.(at) || 0 : NaN;
  });
}
