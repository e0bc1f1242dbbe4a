import fc from "fast-check";
import { expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import { apart, between, box, draw, find, FOOT, groundWith, RIDER, RUNS, scenes } from "./scenes.ts";

function take(spots, count) {
  const taken = [];
  for (const spot of spots) if (taken.push(spot) === count) break;
  return taken;
}

test("spots fit, keep their gap, and can be walked to from the first", () => {
  fc.assert(
    fc.property(scenes, between(0.8, 3), ({ ground, truth, points: [from], radius }, gap) => {
      const spots = take(ground.spotsAround(from, radius, gap), 30);
      if (truth(from) >= radius) expect(spots[0]).toEqual(from);
      spots.forEach((spot, at) => {
        expect(truth(spot)).toBeGreaterThan(radius - 1e-9);
        expect(spots.slice(0, at).every((other) => apart(spot, other) >= gap)).toBe(true);
      });
      if (spots.length > 1) expect(find(ground, spots[0], spots.at(-1), radius).reached).toBe(true);
    }),
    RUNS,
  );
});

test("in the open, spots come nearest first and tightly packed", () => {
  const from = { x: 0.3, y: -7 };
  const distances = take(groundWith(undefined).spotsAround(from, FOOT, 1.5), 500).map((spot) =>
    apart(spot, from),
  );
  expect(distances.every((metres, at) => at === 0 || metres > distances[at - 1] - 1e-6)).toBe(true);
  expect(distances.at(-1)).toBeLessThan(1.5 * Math.sqrt(500 / Math.PI) + 0.5);
});

test("spots stay on their side of a thin wall, and end with the ground", () => {
  const ground = groundWith(gridTerrain(draw(20, 6, () => false)), [box(6, 0, 6.1, 6)]);
  const spots = [...ground.spotsAround({ x: 5.9, y: 3 }, FOOT, 1)];
  expect(spots.length).toBeGreaterThanOrEqual(25);
  expect(spots.every(({ x }) => x < 6)).toBe(true);
});

test("the nearest spot to a point in a wall is just outside it, and there is none where no disc fits", () => {
  const spot = groundWith(undefined, [box(0, 0, 30, 30)]).nearestSpot({ x: 11.3, y: 20.2 }, FOOT);
  expect(apart(spot, { x: 11.3, y: 30 + FOOT })).toBeLessThan(0.05);
  expect(groundWith(gridTerrain(["....."])).nearestSpot({ x: 1, y: 0.5 }, RIDER)).toBeNull();
});
