import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import {
  along,
  apart,
  between,
  box,
  draw,
  find,
  FOOT,
  groundWith,
  lengthOf,
  RIDER,
  RUNS,
  scenes,
} from "./scenes.ts";

test("a path keeps its radius from every wall, and joins its ends if it says so", () => {
  fc.assert(
    fc.property(scenes, ({ ground, truth, points: [from, to], radius }) => {
      if (truth(from) < radius) return;
      const { points, reached, end } = find(ground, from, to, radius);
      expect(points[0]).toEqual(from);
      if (reached) expect(end).toEqual(to);
      const walked = reached && truth(to) < radius ? points.slice(0, -1) : points;
      expect(Math.min(...along(walked).map(truth))).toBeGreaterThan(radius - 1e-6);
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test("a search gives the same path in the same steps however they are divided, whatever was asked before", () => {
  fc.assert(
    fc.property(scenes, fc.integer({ min: 1, max: 50 }), (scene, slice) => {
      const { terrain, obstacles, ground, points, radius } = scene;
      const whole = find(ground, points[0], points[1], radius);
      const shared = terrain();
      const { x, y } = points[2];
      const used = groundWith(shared, [...obstacles.slice(1), box(x, y, x + 2, y + 2)]);
      for (const other of [groundWith(shared), used]) find(other, points[1], points[0], radius);
      used.setObstacles(obstacles.toReversed());
      const search = used.search(points[0], points[1], radius);
      let steps = 0;
      while (!search.found) {
        const taken = search.advance(slice);
        expect(taken).toBeLessThanOrEqual(slice);
        steps += taken;
      }
      expect({ ...search.found, steps }).toEqual({
        points: whole.points,
        reached: whole.reached,
        steps: whole.steps,
      });
    }),
    RUNS,
  );
});

describe.each([0.25, 0.5, 1])("with cells of %d m", (cellSize) => {
  test.each([
    [FOOT, 1, true],
    [RIDER, 1, false],
    [RIDER, 2, true],
  ])("a disc of %d m finds a way through a bent corridor of %d m: %s", (radius, width, passes) => {
    for (let shift = 0; shift < 1; shift += cellSize) {
      const within = (value, low, high) => value >= low + shift && value < high + shift;
      const isGround = (x, y) =>
        x < 4 ||
        x >= 16 ||
        (within(y, 3, 3 + width) && within(x, 0, 9 + width)) ||
        (within(x, 9, 9 + width) && within(y, 3, 12 + width)) ||
        (within(y, 12, 12 + width) && within(x, 9, 20));
      const rows = draw(20 / cellSize, 20 / cellSize, (x, y) => !isGround(x * cellSize, y * cellSize));
      const path = gridTerrain(rows, { cellSize }).findPath({ x: 2, y: 10 }, { x: 18, y: 5 }, { radius });
      expect(path !== null).toBe(passes);
    }
  });
});

test("a gap between obstacles is found wherever it lies, if it is a little wider than the disc", () => {
  const gaps = fc.tuple(
    between(0, 1),
    between(0, 1),
    between(0.05, 3),
    between(0.2, 1.5),
    fc.constantFrom(FOOT, RIDER),
  );
  fc.assert(
    fc.property(gaps, ([x, y, thickness, spare, radius]) => {
      const wall = [box(x, -50, x + thickness, y), box(x, y + 2 * radius + spare, x + thickness, 50)];
      const { points } = find(groundWith(undefined, wall), { x: -8, y: 9 }, { x: 10, y: 7 }, radius);
      expect(lengthOf(points)).toBeLessThan(30);
    }),
    { ...RUNS, numRuns: 1500 },
  );
});

test("a gate that closes bars one battle and not another on the same terrain", () => {
  const terrain = gridTerrain(draw(60, 30, (x, y) => x === 30 && (y < 14 || y > 15)));
  const [closed, open] = [groundWith(terrain, [box(30, 14, 31, 16)]), groundWith(terrain)];
  const cross = (ground) => find(ground, { x: 5, y: 5 }, { x: 50, y: 5 });
  expect([cross(closed).reached, cross(open).reached]).toEqual([false, true]);
  expect(apart(cross(closed).end, { x: 30 - FOOT, y: 5 })).toBeLessThan(0.05);
  closed.setObstacles([box(0, 0, 1, 1)]);
  expect(cross(closed).points).toEqual(cross(open).points);
});

test.each([
  ["in a closed ring", (x, y) => Math.max(Math.abs(x - 500), Math.abs(y - 500)) === 6],
  ["inside a rock", (x, y) => Math.max(Math.abs(x - 500), Math.abs(y - 500)) <= 6],
])("a goal %s gives the nearest ground without flooding the map", (_, isWall) => {
  const ground = groundWith(gridTerrain(draw(1024, 1024, isWall)));
  const { reached, end, steps } = find(ground, { x: 400, y: 500 }, { x: 502.5, y: 500.5 });
  expect(reached).toBe(false);
  expect(apart(end, { x: 507 + FOOT, y: 500.5 })).toBeLessThan(0.05);
  expect(steps).toBeLessThan(10_000);
});

test("a start shut in a ring, or a goal far off the map, ends as near as it can", () => {
  const ground = groundWith(gridTerrain(draw(40, 40, (x) => x === 10)));
  expect(apart(find(ground, { x: 2, y: 2 }, { x: 30, y: 20 }).end, { x: 10 - FOOT, y: 20 })).toBeLessThan(
    0.05,
  );
  expect(find(ground, { x: 20, y: 2 }, { x: 9_000, y: 20 }).end.x).toBeCloseTo(40 - FOOT, 2);
});

test("ends that are nearer to a wall than the radius are still joined", () => {
  const ground = groundWith(gridTerrain(draw(20, 20, (x, y) => x === 10 && y < 15)));
  const [from, to] = [
    { x: 9.95, y: 0.05 },
    { x: 11, y: 3 },
  ];
  const { points, reached, end } = find(ground, from, to, RIDER);
  expect([points[0], end, reached]).toEqual([from, to, true]);
  expect(along(points).every(({ x, y }) => ground.isWalkable(x, y))).toBe(true);
});
