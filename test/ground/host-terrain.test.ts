import { expect, test } from "vitest";
import { createGround } from "../../field/navigation/create-ground.ts";
import { along, box, find, FOOT, groundWith, lengthOf } from "./scenes.ts";

test.each([0, 17, 45, 63, 90, 131])("a host's wall 0.2 m thick at %d° is never crossed", (degrees) => {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const side = ({ x, y }) => x * cos + y * sin;
  const isWalkable = (at) => Math.abs(side(at)) > 0.1 || Math.abs(at.y * cos - at.x * sin) > 12;
  const ground = createGround({ id: "wall", isWalkable, findPath: (from, to) => [from, to] });
  const [from, to] = [-3, 3].map((metres) => ({ x: metres * cos, y: metres * sin }));
  const { points, reached } = find(ground, from, to);
  expect(reached).toBe(true);
  expect(along(points).every(isWalkable)).toBe(true);
  expect(lengthOf(points)).toBeLessThan(28);
  expect(ground.clearance(from.x, from.y)).toBeCloseTo(2.9, 0.7);
  for (const at of [{ ...from }, { x: -0.101 * cos, y: -0.101 * sin }]) {
    for (let tick = 0; tick < 40; tick++) {
      const step = { x: 0.2 * cos, y: 0.2 * sin };
      ground.slide(at.x, at.y, step, FOOT);
      at.x += step.x;
      at.y += step.y;
      expect(side(at)).toBeLessThan(-0.1);
    }
  }
});

test("a host's own path is taken until an obstacle cuts it", () => {
  const [from, road, to] = [
    { x: 0, y: 0 },
    { x: 10, y: 10 },
    { x: 20, y: 0 },
  ];
  const ground = groundWith({ id: "road", isWalkable: () => true, findPath: (a, b) => [a, road, b] });
  expect(find(ground, from, to).points).toEqual([from, road, to]);
  ground.setObstacles([box(4, 4, 6, 6)]);
  expect(find(ground, from, to).points).toEqual([from, to]);
});

test("a host's clearance saves samples and changes no answer", () => {
  let calls = 0;
  const clearance = ({ x, y }) => Math.max(0, Math.hypot(x, y) - 3);
  const rock = { id: "rock", isWalkable: (at) => ++calls > 0 && clearance(at) > 0, findPath: () => null };
  const [bare, helped] = [rock, { ...rock, clearance }].map((terrain) => {
    calls = 0;
    return { path: find(createGround(terrain), { x: -9, y: 0 }, { x: 9, y: 0 }), calls };
  });
  expect(helped.path).toEqual(bare.path);
  expect(helped.calls).toBeLessThan(bare.calls / 10);
});

test("a search beyond an endless wall ends at the wall", () => {
  const clearance = ({ x }) => Math.max(0, Math.abs(x) - 1);
  const ground = createGround({
    id: "split",
    clearance,
    isWalkable: (at) => clearance(at) > 0,
    findPath: () => null,
  });
  const { reached, end } = find(ground, { x: -5, y: 0 }, { x: 5, y: 0 });
  expect(reached).toBe(false);
  expect(end.x).toBeCloseTo(-1 - FOOT, 2);
});

test("a host's terrain that throws or talks nonsense is wall there, and is reported once", () => {
  const faults = [];
  const isWalkable = ({ x, y }) => {
    if (x > 10 && x < 11 && Math.abs(y) < 4) throw new Error("not\nloaded");
    return true;
  };
  const findPath = () => [{ x: NaN, y: 0 }];
  const ground = createGround({ id: "faulty", isWalkable, findPath }, (message) => faults.push(message));
  expect(ground.isWalkable(10.5, 0)).toBe(false);
  expect(lengthOf(find(ground, { x: 5, y: 0 }, { x: 15, y: 0 }).points)).toBeGreaterThan(12);
  expect(faults).toEqual([
    expect.stringMatching(/isWalkable threw: not loaded/),
    expect.stringMatching(/findPath must/),
  ]);
});
