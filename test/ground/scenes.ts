import fc from "fast-check";
import { createGround } from "../../field/navigation/create-ground.ts";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";

export const FOOT = 0.38;
export const RIDER = 0.6;

export const draw = (width, height, isWall) =>
  Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
  );

export const box = (left, top, right, bottom) => ({
  id: `${left} ${top}`,
  min: { x: left, y: top },
  max: { x: right, y: bottom },
});

export function groundWith(terrain, obstacles = []) {
  const ground = createGround(terrain);
  ground.setObstacles(obstacles);
  return ground;
}

export function find(ground, from, to, radius = FOOT) {
  const search = ground.search(from, to, radius);
  const steps = search.advance(Infinity);
  const { found } = search;
  search.release();
  return { ...found, steps, end: found.points.at(-1) };
}

export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const lengthOf = (points) =>
  points.slice(1).reduce((sum, point, at) => sum + apart(point, points[at]), 0);

/** Points along a path, at most `step` apart. */
export const along = (points, step = 0.05) =>
  points.slice(1).flatMap((b, at) => {
    const a = points[at];
    const count = Math.ceil(apart(a, b) / step) || 1;
    return Array.from({ length: count + 1 }, (_, n) => ({
      x: a.x + ((b.x - a.x) * n) / count,
      y: a.y + ((b.y - a.y) * n) / count,
    }));
  });

export const between = (low, high) =>
  fc.integer({ min: 0, max: 99_991 }).map((n) => low + ((high - low) * n) / 99_991);

/** A random map with obstacles, and the distance to its walls worked out the slow way. */
export const scenes = fc
  .record({
    cellSize: fc.constantFrom(0.25, 0.5, 0.8, 1, 1.3, 2, 4),
    origin: fc.constantFrom({ x: 0, y: 0 }, { x: -13.3, y: 5000 }),
    cells: fc.array(fc.nat(24 * 24 - 1), { maxLength: 140, size: "max" }),
    boxes: fc.array(fc.tuple(between(0, 1), between(0, 1), between(0.1, 4), between(0.1, 4)), {
      maxLength: 4,
    }),
    shares: fc.array(fc.tuple(between(0.001, 0.999), between(0.001, 0.999)), {
      minLength: 12,
      maxLength: 12,
    }),
    radius: fc.constantFrom(FOOT, RIDER),
  })
  .map(({ cellSize, origin, cells, boxes, shares, radius }) => {
    const side = 24 * cellSize;
    const place = ([x, y]) => ({ x: origin.x + x * side, y: origin.y + y * side });
    const square = ({ x, y }, width, height) => box(x, y, x + width, y + height);
    const obstacles = boxes.map(([x, y, width, height]) => square(place([x, y]), width, height));
    const walls = [
      ...obstacles,
      ...cells.map((cell) =>
        square(place([(cell % 24) / 24, Math.floor(cell / 24) / 24]), cellSize, cellSize),
      ),
    ];
    const rows = draw(24, 24, (x, y) => cells.includes(y * 24 + x));
    const terrain = () => gridTerrain(rows, { cellSize, origin });
    const truth = ({ x, y }) =>
      walls.reduce(
        (least, { min, max }) =>
          Math.min(least, Math.hypot(Math.max(min.x - x, 0, x - max.x), Math.max(min.y - y, 0, y - max.y))),
        Math.max(0, Math.min(16, x - origin.x, y - origin.y, origin.x + side - x, origin.y + side - y)),
      );
    return {
      terrain,
      obstacles,
      ground: groundWith(terrain(), obstacles),
      truth,
      points: shares.map(place),
      radius,
    };
  });

export const RUNS = { seed: 7, numRuns: 120 };
