import { markWalkableTriangles } from "navcat";
import { fillPolygon } from "../scanline.ts";
import { normal } from "./faces.ts";
import type { Mesh } from "./mesh.ts";
import { cornersOf, gridOver, heightOfLevel, type VoxelGrid } from "./voxel-grid.ts";
import { HEADROOM, type Spans, voxelise } from "./voxelise.ts";

export const MAX_SLOPE_DEGREES = 50;

/** Every walkable floor of every cell: 4 bytes for a cell and 9 for a floor. */
export type Floors = Spans & {
  grid: VoxelGrid;
  /** The y of each floor at the middle of its cell. */
  heights: Float32Array;
  /** Of the faces over each floor, those that point up less those that point down. Above 0, it is inside a solid or under a sheet with no underside. */
  winding: Int8Array;
};

/** The floors of a mesh that has y up. They are not shrunk by a unit's radius: movement checks clearance. */
export function sampleFloors(mesh: Mesh, cellSize: number | undefined): Floors {
  const grid = gridOver(mesh, cellSize);
  const areas = new Uint8Array(mesh.indices.length / 3);
  markWalkableTriangles(mesh.positions, mesh.indices, areas, MAX_SLOPE_DEGREES);
  const spans = voxelise(mesh, areas, grid);
  const { first, tops } = spans;
  const heights = new Float32Array(tops.length).fill(-Infinity);
  const winding = new Int8Array(tops.length);
  eachCrossing(mesh, grid, (cell, y, triangle, facing) => {
    for (let floor = first[cell]; floor < first[cell + 1]; floor++) {
      const rise = y - Math.fround(heightOfLevel(grid, tops[floor]));
      if (areas[triangle] !== 0 && Math.abs(rise) <= grid.climb && y > heights[floor]) heights[floor] = y;
      if (rise > HEADROOM / 2) winding[floor] += facing;
    }
  });
  // A floor that misses the middle of its cell keeps its voxel's height.
  for (let floor = 0; floor < tops.length; floor++) {
    if (heights[floor] === -Infinity) heights[floor] = heightOfLevel(grid, tops[floor]);
  }
  return { ...spans, grid, heights, winding };
}

/** Calls `visit` wherever a triangle lies over the middle of a cell. `facing` is 1 if it points up, and -1 if down. */
function eachCrossing(
  mesh: Mesh,
  grid: VoxelGrid,
  visit: (cell: number, y: number, triangle: number, facing: number) => void,
): void {
  const { positions, indices } = mesh;
  const { width, height, cellSize } = grid;
  for (let triangle = 0, at = 0; at < indices.length; triangle++, at += 3) {
    const [nx, ny, nz] = normal(positions, indices[at], indices[at + 1], indices[at + 2]);
    if (ny === 0) continue;
    const corners = cornersOf(mesh, triangle, grid);
    const base = positions[indices[at] * 3 + 1];
    fillPolygon(corners, width, height, (row, from, to) => {
      for (let column = from; column < to; column++) {
        const y =
          base - (cellSize * (nx * (column + 0.5 - corners[0].x) + nz * (row + 0.5 - corners[0].y))) / ny;
        visit(row * width + column, y, triangle, Math.sign(ny));
      }
    });
  }
}
