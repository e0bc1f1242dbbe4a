import fc from "fast-check";
import { expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import { apart, box, draw, find, FOOT, groundWith, lengthOf, RIDER, RUNS, scenes } from "./scenes.ts";

/** Dense enough to fall into several areas, and wide enough for several patches. */
const thickets = fc.record({
  cellSize: fc.constantFrom(0.5, 1, 1, 2),
  seed: fc.integer({ min: 1, max: 1e6 }),
  radius: fc.constantFrom(FOOT, RIDER, 1.3),
});

test("the labels agree with a search of every square", () => {
  const answers = { true: 0, false: 0 };
  fc.assert(
    fc.property(thickets, ({ cellSize, seed, radius }) => {
      const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
      const block = Math.ceil((2 * radius + 0.1) / cellSize);
      const walls = Array.from({ length: 2500 }, () => random() < 0.4);
      const isWall = (x, y) => walls[Math.floor(y / block) * 50 + Math.floor(x / block)];
      const terrain = gridTerrain(draw(48, 48, isWall), { cellSize });
      const ground = groundWith(terrain);
      const spot = () =>
        ground.nearestSpot({ x: random() * 48 * cellSize, y: random() * 48 * cellSize }, radius);
      for (let pair = 0; pair < 4; pair++) {
        const [from, to] = [spot(), spot()];
        const isJoined = terrain.findPath(from, to, { radius }) !== null;
        expect(ground.canReach(from, to, radius)).toBe(isJoined);
        answers[isJoined]++;
      }
    }),
    { ...RUNS, numRuns: 60 },
  );
  expect(Math.min(answers.true, answers.false)).toBeGreaterThan(30);
});

test("labels that were updated as obstacles came and went answer as new ones do", () => {
  fc.assert(
    fc.property(scenes, ({ terrain, obstacles, ground, points, radius }) => {
      const { min, max } = ground.bounds;
      const bar = box(points[0].x, min.y, points[0].x + 0.5, max.y);
      const ask = (of) =>
        points.slice(1, 6).map((at, index) => of.nearestReachable(points[6 + index], at, radius));
      for (const now of [[bar], [bar, ...obstacles], [], obstacles, [...obstacles.slice(1), bar]]) {
        ground.setObstacles(now);
        expect(ask(ground)).toEqual(ask(groundWith(terrain(), now)));
      }
    }),
    { ...RUNS, numRuns: 25 },
  );
});

test("a pen on the open plain can be neither entered nor left until a side of it goes", () => {
  const pen = [box(0, 0, 40, 1), box(0, 40, 40, 41), box(-1, 0, 0, 41), box(40, 0, 41, 41)];
  const [inside, outside, afar] = [20, 50, 5000].map((x) => ({ x, y: 20 }));
  const ground = groundWith(undefined, pen);
  const ask = () =>
    [
      [inside, outside],
      [afar, inside],
      [outside, afar],
    ].map((ends) => ground.canReach(...ends, FOOT));
  expect(ask()).toEqual([false, false, true]);
  expect(ground.nearestReachable(inside, afar, FOOT).x).toBeCloseTo(40 - FOOT, 2);
  expect(apart(ground.nearestReachable(afar, inside, FOOT), inside)).toBeLessThan(21.5);
  ground.setObstacles(pen.slice(1));
  expect(ask()).toEqual([true, true, true]);
});

test("a search across a river costs what its path does, however much ground lies on this side", () => {
  const steps = [256, 1024].map((side) => {
    const ground = groundWith(gridTerrain(draw(side, side, (x, y) => y === 200 || (y === 100 && x < 60))));
    const { reached, end, steps } = find(ground, { x: 20, y: 20 }, { x: 20, y: 240 });
    expect([reached, Math.round(end.x), Math.round(end.y)]).toEqual([false, 20, 200]);
    return steps;
  });
  expect(steps[1]).toBe(steps[0]);
});

test("a path that regions guide is within a twentieth of the shortest, and its estimate within a seventh", () => {
  const terrain = gridTerrain(
    draw(200, 200, (x, y) => y % 40 === 0 && y > 0 && (y % 80 === 0 ? x >= 30 : x < 170)),
  );
  const [from, to] = [20, 180].map((y) => ({ x: 20, y }));
  const shortest = lengthOf(terrain.findPath(from, to));
  expect(lengthOf(find(groundWith(terrain), from, to).points) / shortest).toBeLessThan(1.05);
  expect(Math.abs(groundWith(terrain).walkingDistance(from, to, FOOT) / shortest - 1)).toBeLessThan(1 / 7);
});
