import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../model/input-error.ts";
import { distance, mean } from "../../model/vec.ts";
import { builtInShapes } from "../../rules/shapes/built-in.ts";
import { layOut } from "../../rules/shapes/lay-out.ts";

const NAMES = [...builtInShapes.keys()];
const BLOCKS = ["line", "shieldWall", "loose", "square", "column"];

const slotsOf = (name, count, files?, standing = []) =>
  builtInShapes.get(name).slots({ count, files, standing });
const extent = (slots, axis) =>
  Math.max(...slots.map((slot) => slot[axis])) - Math.min(...slots.map((slot) => slot[axis])) + 1;
const size = (slots) => [extent(slots, "x"), extent(slots, "y")];

function leastGap(slots) {
  let least = Infinity;
  for (let a = 0; a < slots.length; a++)
    for (let b = 0; b < a; b++) least = Math.min(least, distance(slots[a], slots[b]));
  return least;
}

function expectSound(name, count, files?, standing?) {
  const slots = slotsOf(name, count, files, standing);
  const label = `${count} in ${files} files`;
  expect(slots.length, label).toBe(count);
  expect(leastGap(slots), label).toBeGreaterThan(({ scatter: 0.5, asTheyStand: 0.55 }[name] ?? 1) - 1e-9);
  expect(
    slots.findIndex((slot, index) => slot.y > slots[index - 1]?.y),
    label,
  ).toBe(-1);
  return slots;
}

const tenths = fc.integer({ min: -40, max: 40 }).map((value) => value / 10);
const crowd = fc.array(fc.record({ x: tenths, y: tenths }), { minLength: 1, maxLength: 60, size: "max" });
const counts = fc.integer({ min: 1, max: 1000 });

describe("the built-in shapes", () => {
  test.each(NAMES)("%s gives slots that are apart and front first, at any size and width", (name) => {
    for (let count = 1; count <= 1000; count += count < 130 ? 1 : 29) expectSound(name, count);
    for (let count = 1; count <= 30; count++)
      for (let files = 1; files <= count; files++) expectSound(name, count, files);
    fc.assert(
      fc.property(
        counts,
        fc.integer({ min: 1, max: 120 }),
        (count, files) => void expectSound(name, count, files),
      ),
      { seed: 6, numRuns: 40 },
    );
    expect(slotsOf(name, 7, 50)).toEqual(slotsOf(name, 7, 7));
  });

  test.each([...BLOCKS, "wedge", "vee", "echelonLeft", "echelonRight", "diamond", "hollowSquare"])(
    "%s stands on a grid, as many abreast as asked",
    (name) => {
      for (let files = 1; files <= 12; files++) {
        const slots = slotsOf(name, 53, files);
        expect(extent(slots, "x")).toBe(files);
        expect(slots.filter(({ x, y }) => (x - slots[0].x) % 1 || (y - slots[0].y) % 1)).toEqual([]);
      }
    },
  );

  test("a short rear rank stands behind the middle files", () => {
    expect(slotsOf("line", 7, 5).map(({ x }) => x)).toEqual([-2, -1, 0, 1, 2, -1, 0]);
  });

  test("a line is wide, a column deep and a square square", () => {
    expect([10, 26, 1000].map((count) => size(slotsOf("line", count)))).toEqual([
      [10, 1],
      [9, 3],
      [53, 19],
    ]);
    for (let count = 2; count <= 1000; count++) {
      const [line, column, square] = ["line", "column", "square"].map((name) => {
        const [width, depth] = size(slotsOf(name, count));
        return width - depth;
      });
      expect(line).toBeGreaterThan(0);
      expect(column).toBeLessThan(0);
      expect([0, 1]).toContain(square);
    }
  });

  test("a large circle is rings within rings, and it and the hollow square are empty inside", () => {
    expect(extent(slotsOf("circle", 1000), "x")).toBeLessThan(50);
    for (const name of ["circle", "hollowSquare"])
      for (const count of [16, 26, 100, 1000])
        expect(slotsOf(name, count).filter((slot) => Math.hypot(slot.x, slot.y) < 1.9)).toEqual([]);
  });

  test("an echelon trails on its own side, a vee opens ahead and a wedge has a point", () => {
    expect(slotsOf("echelonLeft", 5).at(-1).x).toBe(-2);
    expect(slotsOf("echelonRight", 5).at(-1).x).toBe(2);
    expect(slotsOf("vee", 5).map(({ x }) => x)).toEqual([-2, 2, -1, 1, 0]);
    expect(slotsOf("wedge", 4).map(({ x }) => x)).toEqual([0, -1, 0, 1]);
  });

  test("as they stand moves only the crowded, and adds the missing behind", () => {
    fc.assert(
      fc.property(crowd, fc.nat(12), (standing, missing) => {
        const slots = expectSound("asTheyStand", standing.length + missing, undefined, standing);
        for (const at of standing)
          if (standing.every((other) => other === at || distance(at, other) >= 0.55))
            expect(slots.slice(0, standing.length)).toContainEqual(at);
      }),
      { seed: 7 },
    );
    const heap = expectSound("asTheyStand", 1000, undefined, Array(1000).fill({ x: 3, y: 3 }));
    expect(extent(heap, "x")).toBeLessThan(20);
  });
});

describe("layOut", () => {
  const request = { count: 2, files: undefined, spacing: 2, width: 0.76, standing: [] };
  const at = (x, terms = {}) => ({ x, y: 0, ...terms });

  test("centres any shape, keeps the widest member clear, and survives JSON", () => {
    const widths = fc.constantFrom(0.76, 1.2, 5);
    fc.assert(
      fc.property(fc.constantFrom(...NAMES), crowd, widths, (name, standing, width) => {
        const count = standing.length;
        const slots = layOut(name, builtInShapes.get(name), {
          ...request,
          count,
          spacing: 0.8,
          width,
          standing,
        });
        expect(slots).toHaveLength(count);
        expect(distance(mean(slots), at(0))).toBeLessThan(1e-9);
        expect(leastGap(slots)).toBeGreaterThan(width - 1e-9);
        expect(JSON.parse(JSON.stringify(slots))).toEqual(slots);
      }),
      { seed: 8, numRuns: 500 },
    );
  });

  test("cuts a long list, keeps a short one, keeps terms, and scales no more than it must", () => {
    const shape = { slots: [at(0, { roles: ["pike"] }), at(1), at(5)] };
    expect(layOut("own", shape, request)).toEqual([at(-1, { roles: ["pike"] }), at(1)]);
    expect(layOut("own", shape, { ...request, count: 9, width: 3 }).map(({ x }) => x)).toEqual([-6, -3, 9]);
  });

  test("shows a shape where members stand in spacings, and answers in metres", () => {
    const standing = [at(-3), at(3)];
    expect(layOut("own", { slots: (asked) => asked.standing }, { ...request, standing })).toEqual(standing);
  });

  test.each([
    [[at(0), at(NaN)], /slot 1: its x and y/],
    [[null, at(1)], /slot 0: its x and y/],
    [[at(0), at(1, { score: Infinity })], /slot 1: its score/],
    [[at(0), at(1, { priority: NaN })], /priority/],
    [[at(1), at(1)], /slots 0 and 1 in one place/],
    [[at(0), at(1e308)], /too far out/],
    [[], /no slots/],
    [() => undefined, /no slots/],
    [() => [at(0)], /gave 1 slots when asked for 2/],
  ])("names the shape and the fault in %j", (slots, fault) => {
    const attempt = () => layOut("own", { slots }, request);
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(/^Shape "own"/);
    expect(attempt).toThrow(fault);
  });
});
