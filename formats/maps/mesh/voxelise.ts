import {
  BuildContext,
  createHeightfield,
  filterLowHangingWalkableObstacles,
  filterWalkableLowHeightSpans,
  type Heightfield,
  rasterizeTriangles,
} from "navcat";
import { InputError } from "../../../model/input-error.ts";
import { clamp, distance } from "../../../model/vec.ts";
import type { Mesh } from "./mesh.ts";
import { cornersOf, type VoxelGrid } from "./voxel-grid.ts";

/** Metres under the lowest ceiling. */
export const HEADROOM = 1.8;
/** The ceiling of a floor that has none. */
export const OPEN_SKY = 0xffff;

/** Cells under all triangles, overlaps counted. */
const MAX_VOXELS = 32_000_000;
/** navcat makes an object of 56 bytes for each voxel, so only this many are held at once. */
const BAND_VOXELS = 6_000_000;

/** The walkable voxels. Those of cell c are numbered from `first[c]` up to `first[c + 1]`, from the lowest. */
export type Spans = {
  first: Uint32Array;
  /** The level of each: the highest point in its cell, rounded up. */
  tops: Uint16Array;
  /** The level of whatever is next above it, or `OPEN_SKY`. */
  ceilings: Uint16Array;
};

/** `areas` holds 1 for each triangle that can be walked on. */
export function voxelise(mesh: Mesh, areas: Uint8Array, grid: VoxelGrid): Spans {
  const { width, height } = grid;
  const { edges, voxels } = splitIntoBands(mesh, grid);
  const first = new Uint32Array(width * height + 1);
  let tops: Uint16Array = new Uint16Array(Math.ceil(voxels));
  let ceilings: Uint16Array = new Uint16Array(tops.length);
  let count = 0;
  for (let band = 1; band < edges.length; band++) {
    // A face on a band's edge is put in its last row, so each band has a spare row on both sides.
    const top = Math.max(0, edges[band - 1] - 1);
    const { spans } = rasterise(mesh, areas, grid, top, Math.min(height, edges[band] + 1));
    for (let cell = edges[band - 1] * width; cell < edges[band] * width; cell++) {
      for (let span = spans[cell - top * width]; span; span = span.next) {
        if (span.area === 0) continue;
        if (count === tops.length) [tops, ceilings] = [tops, ceilings].map(doubled);
        tops[count] = span.max;
        ceilings[count++] = span.next?.min ?? OPEN_SKY;
      }
      first[cell + 1] = count;
    }
  }
  return { first, tops: tops.slice(0, count), ceilings: ceilings.slice(0, count) };
}

function doubled(array: Uint16Array): Uint16Array {
  const longer = new Uint16Array(2 * array.length + 1);
  longer.set(array);
  return longer;
}

/** The rows at which bands begin and end, and about how many voxels there are in all. */
function splitIntoBands(mesh: Mesh, grid: VoxelGrid): { edges: number[]; voxels: number } {
  // How many more voxels each row has than the one before.
  const rises = new Float64Array(grid.height + 1);
  let voxels = 0;
  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
    const [a, b, c] = cornersOf(mesh, triangle, grid);
    const area = Math.abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    const own = area + (distance(a, b) + distance(b, c) + distance(c, a)) / 2;
    const top = clamp(Math.floor(Math.min(a.y, b.y, c.y)), 0, grid.height - 1);
    const end = clamp(Math.ceil(Math.max(a.y, b.y, c.y)), top + 1, grid.height);
    rises[top] += own / (end - top);
    rises[end] -= own / (end - top);
    if ((voxels += own) > MAX_VOXELS) {
      throw new InputError(
        `The mesh's faces cover more than the limit of ${MAX_VOXELS} cells, overlaps counted: use a larger cellSize or a simpler mesh`,
      );
    }
  }
  const edges = [0];
  for (let row = 0, inRow = 0, inBand = 0; row < grid.height; row++) {
    if (inBand > BAND_VOXELS) {
      edges.push(row);
      inBand = 0;
    }
    inRow += rises[row];
    inBand += inRow;
  }
  return { edges: [...edges, grid.height], voxels };
}

function rasterise(mesh: Mesh, areas: Uint8Array, grid: VoxelGrid, top: number, end: number): Heightfield {
  const { origin, width, cellSize, low, high, levelHeight, climb } = grid;
  const field = createHeightfield(
    width,
    end - top,
    [
      origin.x,
      low - 1,
      origin.y + top * cellSize,
      origin.x + width * cellSize,
      high + 1,
      origin.y + end * cellSize,
    ],
    cellSize,
    levelHeight,
  );
  const climbLevels = Math.floor(climb / levelHeight);
  rasterizeTriangles(BuildContext.create(), field, mesh.positions, mesh.indices, areas, climbLevels);
  filterLowHangingWalkableObstacles(field, climbLevels);
  filterWalkableLowHeightSpans(field, Math.ceil(HEADROOM / levelHeight));
  return field;
}
