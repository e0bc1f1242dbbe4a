import type { Floors } from "./sample-floors.ts";
import { joinSurfaces, type Surfaces } from "./surfaces.ts";

/** Square metres. A surface smaller than this that leads nowhere, such as a table top, is not ground. */
const MIN_FLOOR_AREA = 4;
/** The share of a roof that would hide smaller rooms, and the same for one with no underside. */
const ROOF_SHARE = 0.5;
const SHEET_ROOF_SHARE = 0.75;

/**
 * One floor for each cell, or -1. Where floors overlap, the one joined to the most ground is kept, and of floors that
 * are joined to each other the lowest. A roof never hides what is under it.
 */
export function chooseFloors(floors: Floors): Int32Array {
  const { first, grid } = floors;
  const surfaces = joinSurfaces(floors);
  const { surfaceOf, sizes } = surfaces;
  const tooSmall = MIN_FLOOR_AREA / (grid.cellSize * grid.cellSize) - 1;
  const isRoof = findRoofs(floors, surfaces, tooSmall);
  const chosen = new Int32Array(first.length - 1).fill(-1);
  for (let cell = 0; cell < chosen.length; cell++) {
    for (let floor = first[cell], most = tooSmall; floor < first[cell + 1]; floor++) {
      const surface = surfaceOf[floor];
      if (sizes[surface] <= most || (isRoof[surface] && chosen[cell] >= 0)) continue;
      most = sizes[surface];
      chosen[cell] = floor;
    }
  }
  return chosen;
}

/**
 * Whether each surface is a roof. One with no underside looks like the top of a solid block, which has ground inside it
 * too, so it counts only if it is the largest surface.
 */
function findRoofs({ first, winding }: Floors, { surfaceOf, sizes }: Surfaces, tooSmall: number): boolean[] {
  const overRooms = new Int32Array(sizes.length);
  const overFloors = new Int32Array(sizes.length);
  for (let cell = 0; cell < first.length - 1; cell++) {
    // The sizes of the smallest surfaces so far in this cell.
    let leastFloor = Infinity;
    let leastRoom = Infinity;
    for (let floor = first[cell]; floor < first[cell + 1]; floor++) {
      const surface = surfaceOf[floor];
      if (sizes[surface] <= tooSmall) continue;
      if (leastFloor < sizes[surface]) overFloors[surface]++;
      if (leastRoom < sizes[surface]) overRooms[surface]++;
      leastFloor = Math.min(leastFloor, sizes[surface]);
      if (winding[floor] <= 0) leastRoom = Math.min(leastRoom, sizes[surface]);
    }
  }
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  return sizes.map(
    (size, surface) =>
      overRooms[surface] > ROOF_SHARE * size ||
      (size === largest && overFloors[surface] > SHEET_ROOF_SHARE * size),
  );
}
