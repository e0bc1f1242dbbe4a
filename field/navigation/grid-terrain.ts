import CRC32 from "crc-32";
import { withoutZ } from "../../model/axes.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Box, Terrain } from "../../model/terrain.ts";
import { advance, clamp, direction, distance, type Vec } from "../../model/vec.ts";
import { readGrid, rowsOf, type Grid, type GridOptions } from "./grid.ts";
import { LEAST_RADIUS, MOST_RADIUS } from "./ground.ts";
import { wholeSquareJoins } from "./joins.ts";
import { SIDE } from "./patch.ts";
import { searchPath } from "./path-search.ts";
import { speedsOf } from "./speeds.ts";
import { steppedSearch } from "./stepped-search.ts";
import { boxWalls, isInWorld, type WallSource } from "./wall-source.ts";
import { Walls } from "./walls.ts";

/** Terrain made of square cells. It has every optional member, but `heightAt` and `speedAt` only if it was given heights and speeds. */
export type GridTerrain = Terrain &
  Required<Pick<Terrain, "clearance" | "raycast" | "bounds">> & {
    /** What was taken for walls and for other ground when its map was read, a line for each. */
    readonly notes: readonly string[];
    /** What makes it again: `gridTerrain(rows, rest)`. */
    toGrid(): {
      rows: string[];
      cellSize: number;
      origin: Vec;
      heights?: Float32Array;
      step?: number;
      speeds?: Record<string, number>;
    };
  };

/** Metres: a unit on foot. */
const DEFAULT_RADIUS = 0.38;

const wallsByTerrain = new WeakMap<Terrain, Walls>();

/** The walls that every battle on a grid terrain shares. Undefined for a host's own terrain. */
export const gridWalls = (terrain: Terrain): Walls | undefined => wallsByTerrain.get(terrain);

/** Terrain from rows of text: "." is ground, as are the characters in `speeds`. Any other, like all outside the rows, is wall. */
export function gridTerrain(rows: readonly string[], options?: GridOptions): GridTerrain {
  const grid = readGrid(rows, options);
  const source = wallSourceOf(grid);
  const walls = new Walls(source);
  const { heights } = grid;
  const speeds = speedsOf(grid.kinds);
  const terrain: GridTerrain = Object.freeze({
    id: identify(grid),
    notes: grid.notes,
    bounds: structuredClone(source.bounds),
    isWalkable: (at: Vec) => source.isWalkable(withoutZ(at, "isWalkable: at").x, at.y),
    clearance: (at: Vec) => walls.clearance(withoutZ(at, "clearance: at").x, at.y),
    raycast(from: Vec, to: Vec): Vec | null {
      withoutZ(from, "raycast: from");
      withoutZ(to, "raycast: to");
      if (!source.isWalkable(from.x, from.y)) return { x: from.x, y: from.y };
      const span = distance(from, to);
      const way = direction(from, to, { x: 1, y: 0 });
      // Begun slightly along, so that a ray from the very edge of a wall can leave it.
      const start = advance(from, way, 1e-8);
      const free = walls.sweep(start.x, start.y, way.x, way.y, span, 0);
      return free < span ? advance(start, way, free) : null;
    },
    findPath(from: Vec, to: Vec, { radius = DEFAULT_RADIUS } = {}): Vec[] | null {
      withoutZ(from, "findPath: from");
      withoutZ(to, "findPath: to");
      if (!(radius >= 0 && radius <= MOST_RADIUS)) {
        throw new InputError(`findPath: radius must be a number of metres from 0 to ${MOST_RADIUS}`);
      }
      if (!source.isWalkable(from.x, from.y) || !source.isWalkable(to.x, to.y)) return null;
      const search = steppedSearch(searchPath(walls, from, to, Math.max(radius, LEAST_RADIUS)));
      search.advance(Infinity);
      return search.found?.reached ? search.found.points : null;
    },
    toGrid: () => ({
      rows: rowsOf(grid),
      cellSize: grid.cellSize,
      origin: { ...grid.origin },
      ...(heights && { heights: heights.slice() }),
      ...(heights && grid.step !== undefined && { step: grid.step }),
      ...(speeds && { speeds: { ...speeds } }),
    }),
    ...(speeds && { speedAt: (at: Vec) => source.speeds?.at(withoutZ(at, "speedAt: at").x, at.y) ?? 1 }),
    ...(heights && { heightAt: (at: Vec) => heightAt(grid, heights, withoutZ(at, "heightAt: at")) }),
  });
  wallsByTerrain.set(terrain, walls);
  return terrain;
}

function wallSourceOf({
  ground,
  kinds,
  width,
  height,
  cellSize,
  origin,
}: Grid): WallSource & { bounds: Box } {
  // Squares line up with cells: large cells are split, and small ones gathered, to make about a metre.
  const split = Math.max(1, Math.round(cellSize));
  const gathered = Math.max(1, Math.round(1 / cellSize - 0.2));
  const kindOf = (column: number, row: number): number =>
    column >= 0 && column < width && row >= 0 && row < height ? ground[row * width + column] : 0;
  const kindAt = (x: number, y: number): number =>
    kindOf(Math.floor((x - origin.x) / cellSize), Math.floor((y - origin.y) / cellSize));
  const used = kinds.filter((_, kind) => kind > 0 && ground.includes(kind)).map(({ speed }) => speed);
  const fastest = Math.max(...used);
  const isWall = (column: number, row: number): boolean =>
    kindOf(Math.floor(column / split), Math.floor(row / split)) === 0;
  const side = SIDE * gathered;
  const square = (cellSize * gathered) / split;
  return {
    origin,
    square,
    bounds: { min: origin, max: { x: origin.x + width * cellSize, y: origin.y + height * cellSize } },
    visitLimit: 2 * LIMITS.gridSide * LIMITS.gridSide,
    areaLimit: Infinity,
    isWalkable: (x, y) => isInWorld(x, y) && kindAt(x, y) !== 0,
    speeds: used.every((speed) => speed === 1)
      ? undefined
      : { at: (x, y) => kinds[kindAt(x, y)].speed, fastestAround: () => fastest },
    boxesIn: (column, row) => boxWalls(origin, cellSize / split, column * side, row * side, side, isWall),
    quickJoins: (radius) => (gathered === 1 ? wholeSquareJoins(isWall, radius / square) : undefined),
  };
}

function identify({ ground, kinds, width, height, cellSize, origin, heights }: Grid): string {
  let checksum = CRC32.buf(ground, CRC32.str(`${cellSize} ${origin.x} ${origin.y}`));
  if (heights) checksum = CRC32.buf(new Uint8Array(heights.buffer), checksum);
  if (speedsOf(kinds)) checksum = CRC32.str(JSON.stringify(speedsOf(kinds)), checksum);
  return `grid-${width}x${height}-${(checksum >>> 0).toString(16).padStart(8, "0")}`;
}

/** Blends the four nearest cells, leaving out walls so that the foot of a cliff does not climb it. */
function heightAt({ ground, width, height, cellSize, origin }: Grid, heights: Float32Array, at: Vec): number {
  const x = clamp((at.x - origin.x) / cellSize - 0.5, 0, width - 1);
  const y = clamp((at.y - origin.y) / cellSize - 0.5, 0, height - 1);
  let sum = 0;
  let weights = 0;
  for (let corner = 0; corner < 4; corner++) {
    const column = Math.floor(x) + (corner & 1);
    const row = Math.floor(y) + (corner >> 1);
    const weight = (1 - Math.abs(column - x)) * (1 - Math.abs(row - y));
    if (weight === 0 || !ground[row * width + column]) continue;
    sum += weight * heights[row * width + column];
    weights += weight;
  }
  return weights > 0 ? sum / weights : (heights[Math.round(y) * width + Math.round(x)] ?? 0);
}
