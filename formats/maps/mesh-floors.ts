import type { Heightfield } from "navcat";

/** Square metres. A surface smaller than this that leads nowhere, such as a table top, is not ground. */
const MIN_FLOOR_AREA = 4;

/** The walkable surfaces of a heightfield: those of cell c are numbered from `first[c]` up to `first[c + 1]`. */
type Surfaces = { first: Int32Array; heights: number[] };

/**
 * One floor's height for each cell, or NaN. Where floors overlap, the one joined to the most ground is kept, and of
 * floors that are joined to each other the lowest.
 */
export function chooseFloors(field: Heightfield, climb: number): Float32Array {
  const surfaces = listSurfaces(field);
  const sizes = joinedSizes(surfaces, field.width, climb);
  const floors = new Float32Array(field.width * field.height).fill(NaN);
  const smallest = MIN_FLOOR_AREA / (field.cellSize * field.cellSize);
  for (let cell = 0; cell < floors.length; cell++) {
    let most = smallest - 1;
    for (let surface = surfaces.first[cell]; surface < surfaces.first[cell + 1]; surface++) {
      if (sizes[surface] <= most) continue;
      most = sizes[surface];
      floors[cell] = surfaces.heights[surface];
    }
  }
  return floors;
}

function listSurfaces({ spans, cellHeight, bounds }: Heightfield): Surfaces {
  const first = new Int32Array(spans.length + 1);
  const heights: number[] = [];
  for (let cell = 0; cell < spans.length; cell++) {
    for (let span = spans[cell]; span; span = span.next) {
      if (span.area !== 0) heights.push(bounds[1] + span.max * cellHeight);
    }
    first[cell + 1] = heights.length;
  }
  return { first, heights };
}

/** For each surface, how many can be walked to from it. */
function joinedSizes({ first, heights }: Surfaces, width: number, climb: number): Int32Array {
  const parents = Int32Array.from(heights, (_, surface) => surface);
  const root = (surface: number): number => {
    while (parents[surface] !== surface) surface = parents[surface] = parents[parents[surface]];
    return surface;
  };
  const join = (cell: number, neighbour: number): void => {
    for (let a = first[cell]; a < first[cell + 1]; a++) {
      for (let b = first[neighbour]; b < first[neighbour + 1]; b++) {
        if (Math.abs(heights[a] - heights[b]) <= climb) parents[root(a)] = root(b);
      }
    }
  };
  for (let cell = 0; cell < first.length - 1; cell++) {
    if (cell % width > 0) join(cell, cell - 1);
    if (cell >= width) join(cell, cell - width);
  }
  const counts = new Int32Array(heights.length);
  for (let surface = 0; surface < heights.length; surface++) counts[root(surface)]++;
  return counts.map((_, surface) => counts[root(surface)]);
}

/** 1 for each cell with no floor, and for each on the upper edge of a drop too high to climb. */
export function blockCliffs(floors: Float32Array, width: number, climb: number): Uint8Array {
  const blocked = new Uint8Array(floors.length);
  const compare = (a: number, b: number): void => {
    if (Math.abs(floors[a] - floors[b]) > climb) blocked[floors[a] > floors[b] ? a : b] = 1;
  };
  for (let cell = 0; cell < floors.length; cell++) {
    if (Number.isNaN(floors[cell])) blocked[cell] = 1;
    if (cell % width > 0) compare(cell, cell - 1);
    if (cell >= width) compare(cell, cell - width);
  }
  return blocked;
}
