import type { Floors } from "./sample-floors.ts";
import { heightOfLevel } from "./voxel-grid.ts";

/** Floors that can be walked to from each other are one surface. */
export type Surfaces = {
  /** Each floor's surface. */
  surfaceOf: Int32Array;
  /** Each surface's count of floors. */
  sizes: number[];
};

export function joinSurfaces({ first, tops, grid }: Floors): Surfaces {
  // A floor's parent never comes after it.
  const parents = new Int32Array(tops.length).map((_, floor) => floor);
  const root = (floor: number): number => {
    while (parents[floor] !== floor) floor = parents[floor] = parents[parents[floor]];
    return floor;
  };
  const join = (cell: number, neighbour: number): void => {
    for (let a = first[cell]; a < first[cell + 1]; a++) {
      for (let b = first[neighbour]; b < first[neighbour + 1]; b++) {
        if (Math.abs(heightOfLevel(grid, tops[a]) - heightOfLevel(grid, tops[b])) > grid.climb) continue;
        const rootA = root(a);
        const rootB = root(b);
        parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
      }
    }
  };
  for (let cell = 0; cell < first.length - 1; cell++) {
    if (cell % grid.width > 0) join(cell, cell - 1);
    if (cell >= grid.width) join(cell, cell - grid.width);
  }
  // Each parent has its surface's number by the time that its children ask, so the one array serves for both.
  const sizes: number[] = [];
  for (let floor = 0; floor < parents.length; floor++) {
    parents[floor] = parents[floor] === floor ? sizes.push(0) - 1 : parents[parents[floor]];
    sizes[parents[floor]]++;
  }
  return { surfaceOf: parents, sizes };
}
