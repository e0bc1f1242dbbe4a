import fc from "fast-check";
import { munkres } from "munkres";
import { describe, expect, test } from "vitest";
import { moves } from "../../bench/assignment.ts";
import { InputError } from "../../model/input-error.ts";
import { assignSlots } from "../../rules/assign-slots.ts";

const squared = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
const shift = (points, x, y) => points.map((point) => ({ x: point.x + x, y: point.y + y }));
const pairsOf = (result) => result.flatMap((slot, unit) => (slot < 0 ? [] : [[unit, slot]]));

/** Checks the answer beside munkres, on a cost that may be the plain one or one with its ties broken. */
function expectOptimal(units, slots, cost = squared) {
  const result = assignSlots(units, slots);
  const pairs = pairsOf(result);
  expect(result).toHaveLength(units.length);
  expect(pairs).toHaveLength(Math.min(units.length, slots.length));
  expect(new Set(pairs.map(([, slot]) => slot)).size).toBe(pairs.length);
  const total = (chosen) => chosen.reduce((sum, [unit, slot]) => sum + cost(units[unit], slots[slot]), 0);
  const optimum = total(munkres(units.map((unit) => slots.map((slot) => cost(unit, slot)))));
  expect(Math.abs(total(pairs) - optimum)).toBeLessThan(1e-6 + 1e-13 * optimum);
}

const whole = (max) => fc.integer({ min: 0, max });
const metres = whole(40_000).map((millimetres) => millimetres / 1000);
const listOf = (point, maxLength = 70) => fc.array(point, { maxLength, size: "max" });
const cloud = fc.oneof(
  listOf(fc.record({ x: metres, y: metres })),
  listOf(fc.record({ x: whole(4), y: whole(4) })),
  listOf(metres.map((along) => ({ x: along, y: 0.3 * along }))),
  listOf(metres.map((y) => ({ x: 2, y }))),
  listOf(fc.constant({ x: 1, y: 1 })),
);
const offset = fc.constantFrom(0, 0, 7, -9_900, 9_900);

describe("assignSlots", () => {
  test("finds the optimum for any counts of scattered, collinear, coincident and far-off points", () => {
    fc.assert(
      fc.property(cloud, cloud, offset, offset, fc.boolean(), (units, slots, a, b, even) => {
        const count = even ? Math.min(units.length, slots.length) : Infinity;
        expectOptimal(shift(units.slice(0, count), a, b), shift(slots.slice(0, count), b, b));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test.each([...moves(300)])(
    "finds the optimum for a large squad, whole or after losses: %s",
    (_, [units, slots]) => {
      const thinned = (points, every) => points.filter((_, index) => index % every > 0);
      expectOptimal(units, slots);
      for (const every of [2, 5, 100]) {
        expectOptimal(thinned(units, every), slots);
        expectOptimal(units, thinned(slots, every));
      }
    },
  );

  test("leaves as many units as it can on the slots they stand on, where optima tie", () => {
    const spots = fc.uniqueArray(whole(48), { size: "max", maxLength: 40 });
    const keeping = (a, b) => squared(a, b) || -1 / 64;
    fc.assert(
      fc.property(spots, spots, offset, (units, slots, away) => {
        const place = (spot) => ({ x: away + (spot % 7) * 1.2, y: Math.floor(spot / 7) * 1.2 - away });
        expectOptimal(units.map(place), slots.map(place), keeping);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });

  test("gives the same answer whatever was solved before", () => {
    fc.assert(
      fc.property(cloud, cloud, cloud, (units, slots, other) => {
        const first = assignSlots(units, slots);
        assignSlots(other, units);
        expect(assignSlots(units, slots)).toEqual(first);
      }),
      { seed: 3 },
    );
  });

  test("solves points whose squares would overflow", () => {
    const row = (...xs) => xs.map((x) => ({ x: x * 1e200, y: 0 }));
    expect(assignSlots(row(1, 5, 3), row(6, 4, 2))).toEqual([2, 0, 1]);
  });

  test.each([{ x: NaN, y: 0 }, { x: 0, y: Infinity }, { x: "1", y: 0 }, null])(
    "names the bad point %j",
    (bad) => {
      const good = { x: 0, y: 0 };
      expect(() => assignSlots([good, bad], [])).toThrow(/units\[1\] must be a point/);
      expect(() => assignSlots([good], [bad])).toThrow(/slots\[0\] must be a point/);
      expect(() => assignSlots(bad, [good])).toThrow(InputError);
    },
  );
});
