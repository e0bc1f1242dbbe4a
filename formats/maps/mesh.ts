import {
  BuildContext,
  createHeightfield,
  filterLowHangingWalkableObstacles,
  filterWalkableLowHeightSpans,
  type Heightfield,
  markWalkableTriangles,
  rasterizeTriangles,
} from "navcat";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { distance, type Vec } from "../../model/vec.ts";
import { normal } from "./faces.ts";
import { checkSize, type GridMap, toRows } from "./grid-map.ts";
import { blockCliffs, chooseFloors } from "./mesh-floors.ts";
import type { Mesh } from "./obj.ts";
import { fillPolygon } from "./scanline.ts";

const MAX_SLOPE_DEGREES = 50;
/** Metres: the highest step, and the lowest ceiling. */
const STEP = 0.5;
const HEADROOM = 1.8;
/** Metres. The finest that keeps within `USUAL_CELLS` is used. At the first, a doorway 1 m wide admits a unit on foot. */
const CELL_SIZES = [0.2, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const USUAL_CELLS = 1_500_000;
const MAX_CELLS = 2_048 * 2_048;
/** Cells under all triangles, overlaps counted. */
const MAX_VOXELS = 16_000_000;
/** navcat counts heights in 13 bits. */
const LEVELS = 8_000;

/** Where the grid lies over the mesh. */
type GridBounds = { origin: Vec; width: number; height: number; cellSize: number; low: number; high: number };

/** The ground of a mesh, as a grid with heights. It is not shrunk by a unit's radius: movement checks clearance. */
export function readMesh(mesh: Mesh, wantedCellSize?: number): GridMap {
  const grid = boundsOver(mesh, wantedCellSize);
  const { origin, width, cellSize } = grid;
  checkOverlaps(mesh, grid);
  const areas = new Uint8Array(mesh.indices.length / 3);
  markWalkableTriangles(mesh.positions, mesh.indices, areas, MAX_SLOPE_DEGREES);
  // A slope at the limit rises by 1.2 cells from one cell to the next, and that is no cliff.
  const climb = Math.max(STEP, 1.3 * cellSize) + levelHeight(grid);
  const floors = chooseFloors(voxelise(mesh, areas, grid, climb), climb);
  const blocked = blockCliffs(floors, width, climb + levelHeight(grid));
  if (!blocked.includes(0)) {
    throw new InputError(
      `The mesh has no walkable ground. It needs y up, metres, and faces that point upwards and slope by less than ${MAX_SLOPE_DEGREES}°`,
    );
  }
  return {
    rows: toRows(blocked, width),
    cellSize,
    origin,
    heights: exactHeights(mesh, areas, grid, floors, climb),
  };
}

const levelHeight = ({ low, high }: GridBounds): number => Math.max(0.02, (high - low + 2) / LEVELS);

function boundsOver({ positions, indices }: Mesh, wanted: number | undefined): GridBounds {
  const [x, y, z] = [0, 1, 2].map((axis) => ({
    low: indices.reduce((low, vertex) => Math.min(low, positions[vertex * 3 + axis]), Infinity),
    high: indices.reduce((high, vertex) => Math.max(high, positions[vertex * 3 + axis]), -Infinity),
  }));
  const frames = (wanted === undefined ? CELL_SIZES : [wanted]).map((cellSize) => {
    const [width, height] = [x, z].map(({ low, high }) => Math.max(1, Math.round((high - low) / cellSize)));
    return { origin: { x: x.low, y: z.low }, width, height, cellSize, ...y };
  });
  const grid =
    frames.find(
      ({ width, height }) => width * height <= USUAL_CELLS && Math.max(width, height) <= LIMITS.gridSide,
    ) ?? frames[0];
  if (grid.width * grid.height > MAX_CELLS) {
    throw new InputError(
      `The mesh would be ${grid.width} × ${grid.height} cells, past the limit of ${MAX_CELLS} in all: use a larger cellSize`,
    );
  }
  checkSize(grid.width, grid.height);
  return grid;
}

/** A triangle's vertex numbers, and its corners seen from above, in cells. */
function triangleAt(
  { positions, indices }: Mesh,
  triangle: number,
  { origin, cellSize }: GridBounds,
): [number[], Vec[]] {
  const vertices = indices.slice(triangle * 3, triangle * 3 + 3);
  const corners = vertices.map((vertex) => ({
    x: (positions[vertex * 3] - origin.x) / cellSize,
    y: (positions[vertex * 3 + 2] - origin.y) / cellSize,
  }));
  return [vertices, corners];
}

function checkOverlaps(mesh: Mesh, grid: GridBounds): void {
  let voxels = 0;
  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
    const [, [a, b, c]] = triangleAt(mesh, triangle, grid);
    const area = Math.abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    voxels += area + (distance(a, b) + distance(b, c) + distance(c, a)) / 2;
  }
  if (voxels > MAX_VOXELS) {
    throw new InputError(
      `The mesh's faces cover more than the limit of ${MAX_VOXELS} cells, overlaps counted: use a larger cellSize or a simpler mesh`,
    );
  }
}

function voxelise(
  { positions, indices }: Mesh,
  areas: Uint8Array,
  grid: GridBounds,
  climb: number,
): Heightfield {
  const { origin, width, height, cellSize, low, high } = grid;
  const level = levelHeight(grid);
  const field = createHeightfield(
    width,
    height,
    [origin.x, low - 1, origin.y, origin.x + width * cellSize, high + 1, origin.y + height * cellSize],
    cellSize,
    level,
  );
  const climbLevels = Math.floor(climb / level);
  rasterizeTriangles(BuildContext.create(), field, positions, indices, areas, climbLevels);
  filterLowHangingWalkableObstacles(field, climbLevels);
  filterWalkableLowHeightSpans(field, Math.ceil(HEADROOM / level));
  return field;
}

/** A voxel's top is the highest point in its cell, rounded up. This finds the surface at the cell's middle. */
function exactHeights(
  mesh: Mesh,
  areas: Uint8Array,
  grid: GridBounds,
  floors: Float32Array,
  climb: number,
): Float32Array {
  const { width, height, cellSize, low } = grid;
  const exact = new Float32Array(floors.length).fill(-Infinity);
  areas.forEach((area, triangle) => {
    if (area === 0) return;
    const [vertices, corners] = triangleAt(mesh, triangle, grid);
    const [nx, ny, nz] = normal(mesh.positions, vertices[0], vertices[1], vertices[2]);
    const base = mesh.positions[vertices[0] * 3 + 1];
    fillPolygon(corners, width, height, (row, from, to) => {
      for (let column = from, cell = row * width + from; column < to; column++, cell++) {
        const y =
          base - (cellSize * (nx * (column + 0.5 - corners[0].x) + nz * (row + 0.5 - corners[0].y))) / ny;
        if (Math.abs(y - floors[cell]) <= climb && y > exact[cell]) exact[cell] = y;
      }
    });
  });
  return exact.map((y, cell) => (y > -Infinity ? y : Number.isNaN(floors[cell]) ? low : floors[cell]));
}
