import { blockCliffs } from "../../../model/cliffs.ts";
import { InputError } from "../../../model/input-error.ts";
import { type GridMap, toRows } from "../grid-map.ts";
import type { MeshOptions } from "../options.ts";
import { chooseFloors } from "./choose-floor.ts";
import { checkMesh, type Mesh } from "./mesh.ts";
import { MAX_SLOPE_DEGREES, sampleFloors } from "./sample-floors.ts";
import { withYUp } from "./up-axis.ts";
import { heightOfLevel } from "./voxel-grid.ts";

/** The ground of a mesh, as a grid with heights. */
export function readMesh(mesh: Partial<Record<keyof Mesh, unknown>>, { cellSize, up }: MeshOptions): GridMap {
  const floors = sampleFloors(withYUp(checkMesh(mesh), up), cellSize);
  const { grid } = floors;
  const chosen = chooseFloors(floors);
  const ofChosen = (value: (floor: number) => number, otherwise: number): Float32Array =>
    new Float32Array(chosen.length).map((_, cell) => (chosen[cell] < 0 ? otherwise : value(chosen[cell])));
  const tops = ofChosen((floor) => heightOfLevel(grid, floors.tops[floor]), NaN);
  const blocked = blockCliffs(tops, grid.width, grid.climb + grid.levelHeight);
  if (!blocked.includes(0)) {
    throw new InputError(
      `The mesh has no walkable ground. It needs metres, ${up ?? "y"} up (see the option up), and faces that point upwards and slope by less than ${MAX_SLOPE_DEGREES}°`,
    );
  }
  return {
    rows: toRows(blocked, grid.width),
    cellSize: grid.cellSize,
    origin: grid.origin,
    heights: ofChosen((floor) => floors.heights[floor], grid.low),
    // The cliffs are walls already.
    step: Infinity,
  };
}
