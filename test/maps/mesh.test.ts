import { describe, expect, test } from "vitest";
import { meshTerrain } from "../../hosts/maps/index.ts";
import { gridTerrain } from "../../index.ts";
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
  [slab(0, 0, 200, 200).repeat(40), /overlaps counted/],
])("a wrong mesh is refused with its cause (%#)", async (text, cause) => {
  expect(await refusal(load("wrong.obj", text))).toMatch(cause);
});

test("a cell size too fine for a mesh is refused", async () => {
  expect(await refusal(load("wide.obj", slab(0, 0, 900, 900), { cellSize: 0.25 }))).toMatch(
    /larger cellSize/,
  );
});

/** A face's lines with its corners in the other order, so that it points the other way. */
const underside = (text) => text.replace("f -4 -3 -2 -1", "f -1 -2 -3 -4");
/** A solid block, with its top, its bottom and its four sides. */
function block(left, top, right, bottom, low, high) {
  const sides = [1, 2, 3, 4].map((a) => `f ${[-a, -(a % 4) - 1, -(a % 4) - 5, -a - 4].join(" ")}\n`);
  return (
    underside(slab(left, top, right, bottom, low)) + slab(left, top, right, bottom, high) + sides.join("")
  );
}
const moved = (text, move) =>
  text.replace(/^v (.*)$/gm, (_, point) => `v ${move(...point.split(" ").map(Number)).join(" ")}`);
const rooms = slab(0, 0, 10, 10) + block(4.9, 0, 5.3, 10, 0, 3);

describe.each([
  ["a slab", block(0, 0, 10, 10, 3, 3.2)],
  ["a slab with eaves", block(-1, -1, 11, 11, 3, 3.2)],
  ["one sheet", slab(0, 0, 10, 10, 3)],
  ["two pitched sheets", slab(0, 0, 5, 10, 3, 5) + slab(5, 0, 10, 10, 5, 3)],
  ["an attic over a ceiling", block(0, 0, 10, 10, 3, 3.2) + block(0, 0, 10, 10, 6, 6.2)],
  ["a slab, in a small yard", block(0, 0, 10, 10, 3, 3.2) + slab(11, 0, 30, 10)],
])("a roof that is %s", (_, roof) => {
  test.each([
    [0, 1],
    [0.6, 2.5],
  ])("keeps its rooms and the wall between them, turned by %d and scaled by %d", async (angle, scale) => {
    const turn = (x, y) =>
      at(
        scale * (x * Math.cos(angle) - y * Math.sin(angle)),
        scale * (x * Math.sin(angle) + y * Math.cos(angle)),
      );
    const terrain = await load(
      "roof.obj",
      moved(rooms + roof, (x, y, z) => [turn(x, z).x, y, turn(x, z).y]),
    );
    expect([turn(2, 5), turn(8, 5)].map(terrain.heightAt)).toEqual([0, 0]);
    expect(terrain.findPath(turn(2, 2), turn(2, 8))).toHaveLength(2);
    expect(terrain.findPath(turn(2, 5), turn(8, 5))).toBeNull();
  });
});

test("the ground inside a solid block is no room, and a cellar does not hide the ground over it", async () => {
  const crates = block(2, 2, 8, 8, 0, 3) + block(12, 2, 18, 8, 0, 2.5) + block(12, 2, 18, 8, 2.5, 5);
  const terrain = await load("yard.obj", block(0, 0, 30, 20, -0.2, 0) + crates + slab(20, 10, 28, 18, -3));
  expect([at(5, 5), at(24, 14)].map(terrain.heightAt)).toEqual([3, 0]);
  expect(terrain.heightAt(at(15, 5))).toBeGreaterThan(2);
});

const zUp = (text) =>
  moved(text, (x, y, z) => [x, z, y]).replace(
    /^f (.*)$/gm,
    (_, face) => `f ${face.split(" ").reverse().join(" ")}`,
  );
const towers = [2, 12, 22, 32]
  .flatMap((x) => [2, 12, 22, 32].map((y) => block(x, y, x + 6, y + 1, 0, 12)))
  .join("");

test.each([
  ["a bare floor", slab(0, 0, 20, 12)],
  ["rooms", rooms + block(0, 0, 10, 10, 3, 3.2)],
  ["a corridor", slab(0, 0, 5, 50) + block(0, 0, 0.5, 50, 0, 3)],
  ["a town with more wall than floor", slab(0, 0, 40, 40) + towers + towers.replaceAll(" 12 ", " 11 ")],
])("%s with z up is refused with the option, which keeps its x and y", async (_, text) => {
  expect(await refusal(load("z.obj", zUp(text)))).toMatch(/z seems to be up. Set the option up/);
  const [turned, plain] = [await load("z.obj", zUp(text), { up: "z" }), await load("y.obj", text)];
  expect(turned.toGrid().rows).toEqual(plain.toGrid().rows);
});

test("a tower is not taken for z up, and the option settles a ledge on a high wall", async () => {
  expect((await load("tower.obj", slab(0, 0, 12, 10) + block(2, 2, 10, 8, 0, 40))).isWalkable(at(1, 1))).toBe(
    true,
  );
  const ledge = slab(0, 0, 30, 4) + block(0, 0, 30, 1, 0, 20);
  expect(await refusal(load("ledge.obj", ledge))).toMatch(/"y" if it is not/);
  expect((await load("ledge.obj", ledge, { up: "y" })).isWalkable(at(9, 3))).toBe(true);
});

const positions = [0, 0, 0, 0, 0, 6, 4, 0, 6, 4, 0, 0];
const indices = [0, 1, 2, 0, 2, 3];

test("meshTerrain takes arrays and typed arrays, with or without indices, and its grid makes it again", async () => {
  const { id } = await load("a.obj", slab(0, 0, 4, 6));
  const terrains = [
    meshTerrain({ positions, indices }),
    meshTerrain({ positions: new Float32Array(positions), indices: new Uint16Array(indices) }),
    meshTerrain({ positions: indices.flatMap((vertex) => positions.slice(vertex * 3, vertex * 3 + 3)) }),
    meshTerrain({ positions: [0, 0, 0, 4, 0, 0, 4, 6, 0, 0, 6, 0], indices, up: "z" }),
  ];
  expect(terrains.map((terrain) => terrain.id)).toEqual(Array(4).fill(id));
  const { rows, ...rest } = terrains[0].toGrid();
  expect(gridTerrain(rows, rest).id).toBe(id);
});

test.each([
  [undefined, /needs \{ positions, indices \}/],
  [{ positions: [[0, 0, 0]], indices }, /positions must be a flat array/],
  [{ positions, indices: [0, 1] }, /indices must be/],
  [{ positions }, /indices must be/],
  [{ positions, indices: [0, 1, 4] }, /indices\[2\] .* from 0 to 3/],
  [{ positions: positions.with(4, NaN), indices }, /positions\[4\]/],
  [{ positions, indices, up: "x" }, /up must be "y" or "z"/],
])("meshTerrain refuses a wrong mesh with its cause (%#)", (mesh, cause) => {
  expect(() => meshTerrain(mesh)).toThrow(cause);
});

test("a mesh that is too large to sample at once has no seam", async () => {
  // A short wall lies on the edge of every row, at the left and further in by turns.
  const walls = Array.from({ length: 399 }, (_, row) =>
    moved(wall(0, 0, 5), (_, y, z) => [z + 10 * (row % 2), y, (row + 1) / 2]),
  ).join("");
  const ground = slab(0, 0, 200, 200);
  const [once, banded] = [ground, ground.repeat(40)].map((text, n) =>
    load(`${n}.obj`, text + walls, { cellSize: 0.5 }),
  );
  expect((await banded).id).toBe((await once).id);
});
