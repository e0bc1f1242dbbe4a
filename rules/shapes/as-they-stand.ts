import type { ShapeRequest } from "../../model/shape.ts";
import { distance, mean, type Vec } from "../../model/vec.ts";
import { broad, filesOf, frontFirst, ranks } from "./ranks.ts";

/** Spacings: the nearest that two may stay, and the side of a cell, which is a little more. */
const GAP = 0.55;
const CELL = 0.5625;

/** Far-off cells may share a key, which costs only a few more comparisons. */
const keyOf = (column: number, row: number): number => (column * 4099 + row) | 0;

/** Takes a spot unless one that is taken is too near. */
function claim(taken: Map<number, Vec[]>, spot: Vec): boolean {
  const column = Math.round(spot.x / CELL);
  const row = Math.round(spot.y / CELL);
  for (let across = -1; across <= 1; across++)
    for (let along = -1; along <= 1; along++)
      if (taken.get(keyOf(column + across, row + along))?.some((other) => distance(spot, other) < GAP))
        return false;
  taken.set(keyOf(column, row), [...(taken.get(keyOf(column, row)) ?? []), spot]);
  return true;
}

/** The centres of cells, in growing squares round one. */
function* outwards(column: number, row: number): Generator<Vec, never> {
  for (let ring = 0; ; ring++)
    for (let along = -ring; along <= ring; along++)
      for (let across = -ring; across <= ring; across += Math.abs(along) === ring ? 1 : 2 * ring)
        yield { x: (column + across) * CELL, y: (row + along) * CELL };
}

/** The members' own places. Those too near another step aside, and any more form ranks behind. */
export function asTheyStand(request: ShapeRequest): Vec[] {
  const taken = new Map<number, Vec[]>();
  const slots: Vec[] = [];
  const crowded: Vec[] = [];
  for (const { x, y } of request.standing.slice(0, request.count))
    (claim(taken, { x, y }) ? slots : crowded).push({ x, y });

  // A heap of members shares one search, so that no cell is tried again for each of them.
  const searches = new Map<string, Generator<Vec, never>>();
  for (const { x, y } of crowded) {
    const column = Math.round(x / CELL);
    const row = Math.round(y / CELL);
    const search = searches.get(`${column},${row}`) ?? outwards(column, row);
    searches.set(`${column},${row}`, search);
    let spot = search.next().value;
    while (!claim(taken, spot)) spot = search.next().value;
    slots.push(spot);
  }

  frontFirst(slots);
  const rear = slots.length > 0 ? { x: mean(slots).x, y: slots[slots.length - 1].y - 1 } : { x: 0, y: 0 };
  for (const { x, y } of ranks(request.count - slots.length, filesOf(request, broad(request.count, 3))))
    slots.push({ x: rear.x + x, y: rear.y + y });
  return slots;
}
