import { expect, test } from "vitest";
import { gridTerrain } from "../../field/navigation/grid-terrain.ts";
import { InputError } from "../../model/input-error.ts";

const rows = ["..#.", "..#.", "...."];

test("cells cover the ground from their origin, and all outside them is wall", () => {
  const terrain = gridTerrain(rows, { cellSize: 2, origin: { x: -4, y: 0 } });
  expect(terrain.bounds).toEqual({ min: { x: -4, y: 0 }, max: { x: 4, y: 6 } });
  expect([-4.1, -4, -0.1, 0, 2, 4].map((x) => terrain.isWalkable({ x, y: 1 }))).toEqual([
    false,
    true,
    true,
    false,
    true,
    false,
  ]);
  expect(terrain.clearance({ x: -0.5, y: 2 })).toBe(0.5);
  expect(terrain.raycast({ x: -3, y: 1 }, { x: 3, y: 1 }).x).toBeCloseTo(0);
  expect(terrain.raycast({ x: -4, y: 5 }, { x: 3, y: 5 })).toBeNull();
});

test("there is no path to a wall or through one", () => {
  const from = { x: 0.5, y: 0.5 };
  expect(gridTerrain(rows).findPath(from, { x: 2.5, y: 0.5 })).toBeNull();
  expect(gridTerrain([".#", "#."]).findPath(from, { x: 1.5, y: 1.5 }, { radius: 0 })).toBeNull();
});

test("the id changes with whatever changes the ground, and with nothing else", () => {
  const others = [{ cellSize: 2 }, { origin: { x: 1, y: 0 } }, { heights: Array(12).fill(1) }];
  const terrains = [
    gridTerrain(rows),
    gridTerrain(rows.toReversed()),
    ...others.map((one) => gridTerrain(rows, one)),
  ];
  expect(new Set(terrains.map(({ id }) => id)).size).toBe(5);
  expect(gridTerrain(rows.map((row) => row.replace("#", "T"))).id).toBe(terrains[0].id);
});

test("height blends between ground cells and not up a wall", () => {
  const terrain = gridTerrain(["..#"], { heights: [0, 2, 50], step: 2 });
  expect([1, 1.9].map((x) => terrain.heightAt({ x, y: 0.5 }))).toEqual([1, 2]);
});

test.each([
  [[], undefined, /list of rows/],
  ["...", undefined, /list of rows/],
  [["..", "."], undefined, /Row 2 .* same length/],
  [["..", null], undefined, /Row 2 .* text/],
  [["##"], undefined, /no walkable ground/],
  [[".".repeat(4097)], undefined, /limit of 4096/],
  [[".".repeat(3000)], { cellSize: 4 }, /limit of ±10000 m/],
  [rows, { cellSize: 0 }, /cellSize/],
  [rows, { cellSize: NaN }, /cellSize/],
  [rows, { cellsize: 2 }, /no option "cellsize"/],
  [rows, { origin: null }, /origin/],
  [rows, { heights: [1] }, /12 cells/],
])("a wrong grid is refused with its cause (%#)", (given, options, cause) => {
  expect(() => gridTerrain(given, options)).toThrow(InputError);
  expect(() => gridTerrain(given, options)).toThrow(cause);
});
