import { usualStep } from "../../../model/cliffs.ts";
import { InputError } from "../../../model/input-error.ts";
import { LIMITS } from "../../../model/limits.ts";
import type { Vec } from "../../../model/vec.ts";
import { checkSize } from "../grid-map.ts";
import { extentOf, type Mesh } from "./mesh.ts";

/** Metres. The finest that keeps within `USUAL_CELLS` is used. At the first, a doorway 1 m wide admits a unit on foot. */
const CELL_SIZES = [0.2, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const USUAL_CELLS = 1_500_000;
const MAX_CELLS = 2_048 * 2_048;
/** navcat counts heights in 13 bits. */
const LEVELS = 8_000;

/** Where the voxels lie over a mesh. */
export type VoxelGrid = {
  origin: Vec;
  /** Cells along x and along z. */
  width: number;
  height: number;
  cellSize: number;
  /** The mesh's least and greatest y. Levels count from 1 m under `low`. */
  low: number;
  high: number;
  /** Metres from one level to the next. */
  levelHeight: number;
  /** Metres that are climbed from one cell to the next. */
  climb: number;
};

/** The y of a level. */
export const heightOfLevel = ({ low, levelHeight }: VoxelGrid, level: number): number =>
  low - 1 + level * levelHeight;

export function gridOver(mesh: Mesh, wantedCellSize: number | undefined): VoxelGrid {
  const [x, y, z] = extentOf(mesh);
  const sizes = (wantedCellSize === undefined ? CELL_SIZES : [wantedCellSize]).map((cellSize) => {
    const [width, height] = [x, z].map(({ low, high }) => Math.max(1, Math.round((high - low) / cellSize)));
    return { width, height, cellSize };
  });
  const { width, height, cellSize } =
    sizes.find(
      ({ width, height }) => width * height <= USUAL_CELLS && Math.max(width, height) <= LIMITS.gridSide,
    ) ?? sizes[0];
  if (width * height > MAX_CELLS) {
    throw new InputError(
      `The mesh would be ${width} × ${height} cells, past the limit of ${MAX_CELLS} in all: use a larger cellSize`,
    );
  }
  checkSize(width, height);
  const levelHeight = Math.max(0.02, (y.high - y.low + 2) / LEVELS);
  const climb = usualStep(cellSize) + levelHeight;
  return { origin: { x: x.low, y: z.low }, width, height, cellSize, ...y, levelHeight, climb };
}

/** A triangle's corners seen from above, in cells. */
export const cornersOf = (
  { positions, indices }: Mesh,
  triangle: number,
  { origin, cellSize }: VoxelGrid,
): Vec[] =>
  [0, 1, 2].map((corner) => ({
    x: (positions[indices[triangle * 3 + corner] * 3] - origin.x) / cellSize,
    y: (positions[indices[triangle * 3 + corner] * 3 + 2] - origin.y) / cellSize,
  }));
