import fc, { type Arbitrary } from "fast-check";
import { gridTerrain, type Box, type Terrain } from "../index.ts";
import { between, boxAt, fields, listOf, weighted } from "./values.ts";

/** Metres along each side of the ground on which battles are made. */
const SIDE = 32;

export const ARENA: Box = { min: { x: 0, y: 0 }, max: { x: SIDE, y: SIDE } };

/** A small map. A `host` terrain has only the members that it must, and `speeds` has a marsh and a road. */
export type SmallMap = { kind: "grid" | "heights" | "speeds" | "host"; walls: Box[] };

const box = (x: number, y: number, width: number, height: number): Box => ({
  min: { x, y },
  max: { x: x + width, y: y + height },
});

const cell = between(0, SIDE - 1);
const gate = fc
  .tuple(between(4, SIDE - 8), between(0, 5), between(1, 6))
  .map(([x, width, depth]) => [box(0, 14, x, depth), box(x + width, 14, SIDE, depth)]);
const ring = fc
  .tuple(cell, cell, between(3, 10))
  .map(([x, y, size]) => [
    box(x, y, size, 1),
    box(x, y, 1, size),
    box(x, y + size, size, 1),
    box(x + size, y, 1, size + 1),
  ]);
const rocks = listOf(boxAt(fields({ x: cell, y: cell })), 0, 4);

/** Maps with gates (some of no width), closed rings and rocks; or undefined, the open plain. */
export const anyMap: Arbitrary<SmallMap | undefined> = weighted<SmallMap | undefined>(
  [1, fc.constant(undefined)],
  [
    2,
    fields({
      kind: fc.constantFrom("grid", "grid", "grid", "speeds", "speeds", "heights", "host"),
      walls: fc.tuple(fc.oneof(gate, gate, ring, fc.constant([])), rocks).map((parts) => parts.flat()),
    }),
  ],
);

/** The ground of a `speeds` map. */
export const SPEEDS = { "~": 0.4, "=": 1.5 };

const groundAt = (x: number, y: number): string =>
  x >= 20 && x < 24 ? "=" : Math.abs(x - 12) + Math.abs(y - 16) < 9 ? "~" : ".";

export function rowsOf({ kind, walls }: SmallMap): string[] {
  const cells = Array.from({ length: SIDE }, (_, y) =>
    Array.from({ length: SIDE }, (_, x) => (kind === "speeds" ? groundAt(x, y) : ".")),
  );
  for (const { min, max } of walls) for (const row of cells.slice(min.y, max.y)) row.fill("#", min.x, max.x);
  return cells.map((row) => row.join(""));
}

const HILLS = Float32Array.from(
  { length: SIDE * SIDE },
  (_, at) => ((at % SIDE) + Math.abs(((at / SIDE) % 14) - 7)) / 4,
);

export function terrainOf(ground: SmallMap): Terrain {
  const grid = gridTerrain(rowsOf(ground), {
    ...(ground.kind === "heights" && { heights: HILLS }),
    ...(ground.kind === "speeds" && { speeds: SPEEDS }),
  });
  return ground.kind === "host"
    ? { id: `host-${grid.id}`, isWalkable: grid.isWalkable, findPath: grid.findPath }
    : grid;
}

/** Where battles on a host's terrain are made: the middle of its bounds. */
export function arenaOf(terrain?: Terrain): Box {
  if (!terrain?.bounds) return ARENA;
  const { min, max } = terrain.bounds;
  const [width, height] = [Math.min(SIDE, max.x - min.x), Math.min(SIDE, max.y - min.y)];
  return box((min.x + max.x - width) / 2, (min.y + max.y - height) / 2, width, height);
}
