import fc from "fast-check";
import { expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import { along, apart, between, box, draw, FOOT, groundWith, RIDER, RUNS, scenes } from "./scenes.ts";

test("clearance is the true distance to the nearest wall or obstacle", () => {
  fc.assert(
    fc.property(scenes, ({ ground, truth, points }) => {
      for (const at of along(points, 1.7)) {
        expect(ground.clearance(at.x, at.y)).toBeCloseTo(truth(at), 8);
        expect(ground.isWalkable(at.x, at.y)).toBe(truth(at) > 0);
      }
    }),
    RUNS,
  );
});

test("a ray stops at the first wall, and a disc is clear only where it touches none", () => {
  fc.assert(
    fc.property(scenes, ({ ground, truth, points: [a, ...others], radius }) => {
      for (const b of others.slice(0, 4)) {
        const span = apart(a, b);
        if (truth(a) === 0 || span === 0) continue;
        const [dx, dy] = [(b.x - a.x) / span, (b.y - a.y) / span];
        const reach = ground.reach(a.x, a.y, dx, dy, span);
        const stop = { x: a.x + dx * reach, y: a.y + dy * reach };
        expect(along([a, stop], 0.1).slice(0, -1).every(truth)).toBe(true);
        if (reach < span) expect(truth(stop)).toBeCloseTo(0, 6);
        if (Math.min(truth(a), truth(b)) < radius) continue;
        const least = Math.min(...along([a, b], 0.1).map(truth));
        if (Math.abs(least - radius) > 0.01)
          expect(ground.isClear(a.x, a.y, b.x, b.y, radius)).toBe(least > radius);
      }
    }),
    RUNS,
  );
});

test("an end that overlaps a wall is no bar, but a wall between the ends is", () => {
  const ground = groundWith(undefined, [box(0, 0, 10, 0.2)]);
  expect(ground.isClear(1, 0.3, 9, 0.25, FOOT)).toBe(true);
  expect(ground.isClear(1, 0.3, 1, -0.1, FOOT)).toBe(false);
});

test("a sliding disc never enters a wall, never outruns its step, and is eased out of an overlap", () => {
  fc.assert(
    fc.property(scenes, between(0, 0.2), ({ ground, truth, points: [start, ...goals], radius }, pace) => {
      const at = { ...start };
      if (truth(at) === 0) return;
      for (const goal of goals) {
        for (let tick = 0; tick < 25; tick++) {
          const span = apart(at, goal) || 1;
          const step = { x: ((goal.x - at.x) / span) * pace, y: ((goal.y - at.y) / span) * pace };
          const before = truth(at);
          ground.slide(at.x, at.y, step, radius);
          at.x += step.x;
          at.y += step.y;
          expect(truth(at)).toBeGreaterThan(Math.min(before, radius - 1e-3) - 1e-6);
          if (before >= radius) expect(Math.hypot(step.x, step.y)).toBeLessThan(pace + 1e-6);
        }
      }
    }),
    RUNS,
  );
});

function walk(ground, from, step, radius, ticks = 200) {
  const at = { ...from };
  for (let tick = 0; tick < ticks; tick++) {
    const next = { ...step };
    ground.slide(at.x, at.y, next, radius);
    at.x += next.x;
    at.y += next.y;
  }
  return at;
}

test.each([
  [FOOT, 1, true],
  [RIDER, 1, false],
  [RIDER, 2, true],
])("a disc of %d m pressed into a corridor of %d m passes: %s", (radius, width, passes) => {
  const ground = groundWith(
    gridTerrain(draw(30, 11, (x, y) => x >= 5 && x < 10 && (y < 5 || y >= 5 + width))),
  );
  for (const y of [5.2, 5.5, 5.9]) {
    for (const pace of [0.07, 0.2])
      expect(walk(ground, { x: 3, y }, { x: pace, y: 0 }, radius).x > 5).toBe(passes);
  }
});

test("a disc keeps its speed along a wall that it is pressed against", () => {
  const at = walk(
    groundWith(gridTerrain(draw(40, 5, () => false))),
    { x: 1, y: 0.5 },
    { x: 0.1, y: -0.1 },
    FOOT,
  );
  expect(at.x).toBeCloseTo(21, 3);
  expect(at.y).toBeCloseTo(FOOT, 3);
});

test("nothing slips between two walls that touch at a corner", () => {
  const ground = groundWith(gridTerrain(draw(10, 10, (x, y) => x + y === 9)));
  expect(ground.reach(4.5, 4.5, Math.SQRT1_2, Math.SQRT1_2, 3)).toBeCloseTo(Math.SQRT1_2);
  for (const radius of [0.01, FOOT]) {
    expect(walk(ground, { x: 4.99, y: 4.99 }, { x: 0.14, y: 0.14 }, radius).x).toBeLessThan(5);
  }
});

test.each([0.1, 0, -0.5])("a disc standing %d m from a wall's face ends up clear of it", (x) => {
  const at = walk(groundWith(undefined, [box(-5, -5, 0, 5)]), { x, y: 0 }, { x: 0, y: 0 }, FOOT, 20);
  expect(at.x).toBeCloseTo(FOOT, 3);
});

test("the plain is open until it has obstacles, and ends at the coordinate limit", () => {
  const ground = groundWith(undefined);
  expect([ground.isOpen, ground.clearance(0, 0), ground.clearance(9_999, 0)]).toEqual([true, 16, 1]);
  expect([ground.isWalkable(10_001, 0), ground.isWalkable(NaN, 0)]).toEqual([false, false]);
  expect(ground.nearestSpot({ x: 10_000, y: 3 }, FOOT).x).toBeCloseTo(10_000 - FOOT);
  ground.setObstacles([box(1, -1, 2, 1)]);
  expect([ground.isOpen, ground.clearance(0, 0)]).toEqual([false, 1]);
  ground.setObstacles([]);
  expect([ground.isOpen, ground.clearance(0, 0)]).toEqual([true, 16]);
});
