import { expect, test } from "vitest";
import { load, refusal, slab } from "./files.ts";

const at = (x, y) => ({ x, y });
const wall = (x, from, to) =>
  `v ${x} 0 ${from}\nv ${x} 3 ${from}\nv ${x} 3 ${to}\nv ${x} 0 ${to}\nf -4/1/1 -3//1 -2/1 -1\n`;

test("a ramp joins two levels and gives their heights, and a cliff between them is a wall", async () => {
  const levels = slab(-20, -10, -10, 10) + slab(-10, -10, 0, 6) + slab(0, -10, 10, 10, 3);
  const [from, to] = [at(-2, -8), at(2, -8)];
  const cliff = await load("cliff.obj", levels);
  expect([cliff.isWalkable(from), cliff.isWalkable(to), cliff.findPath(from, to)]).toEqual([
    true,
    true,
    null,
  ]);
  const ramp = await load("ramp.obj", levels + slab(-10, 6, 0, 10, 0, 3));
  expect(ramp.findPath(from, to).some(({ y }) => y > 6)).toBe(true);
  expect([from, at(-5, 8), to].map((point) => ramp.heightAt(point))).toEqual([0, expect.closeTo(1.5, 3), 3]);
});

test.each([4, 4.07, 4.13])("a doorway 1 m wide from %d m admits a unit on foot and no rider", async (y) => {
  const terrain = await load("door.obj", slab(0, 0, 10, 10) + wall(5.1, 0, y) + wall(5.1, y + 1, 10));
  const paths = [0.38, 0.6].map((radius) => terrain.findPath(at(1, 1), at(9, 1), { radius }));
  expect(paths.map((path) => path !== null)).toEqual([true, false]);
});

test("under a bridge the ground is kept, and a low ceiling is a wall", async () => {
  const terrain = await load(
    "bridge.obj",
    slab(0, 0, 30, 10) + slab(5, 0, 8, 10, 4) + slab(20, 0, 23, 10, 1),
  );
  expect(terrain.heightAt(at(6, 5))).toBe(0);
  expect(terrain.findPath(at(1, 5), at(15, 5))).toHaveLength(2);
  expect(terrain.findPath(at(1, 5), at(28, 5))).toBeNull();
});

test("a concave face keeps its notch, whichever corner it begins at", async () => {
  const corners = ["0 0 0", "0 0 9", "3 0 9", "3 0 3", "6 0 3", "6 0 9", "9 0 9", "9 0 0"];
  for (const first of corners.keys()) {
    const face = corners.map((_, n) => ((first + n) % 8) + 1).join(" ");
    const terrain = await load("u.obj", `${corners.map((corner) => `v ${corner}\n`).join("")}f ${face}\n`);
    expect([1, 4.5, 8].map((x) => terrain.isWalkable(at(x, 6)))).toEqual([true, false, true]);
  }
});

test.each([
  ["v 0 0 0\nv 1 0", /Line 2: a vertex needs three numbers/],
  ["v 0 0 0\nf 1 2 3", /Line 2: .* vertex "2"/],
  ["v 0 0 0\nf 1 1", /Line 2: .* cut short/],
  ["v 0 0 0\n", /no faces/],
  [slab(0, 0, 20_000, 10), /Line 3: .* limit/],
  [slab(0, 0, 10, 10, 0, 30), /no walkable ground/],
  [slab(0, 0, 200, 200).repeat(20), /overlaps counted/],
])("a wrong mesh is refused with its cause (%#)", async (text, cause) => {
  expect(await refusal(load("wrong.obj", text))).toMatch(cause);
});

test("a cell size too fine for a mesh is refused", async () => {
  expect(await refusal(load("wide.obj", slab(0, 0, 900, 900), { cellSize: 0.25 }))).toMatch(
    /larger cellSize/,
  );
});
