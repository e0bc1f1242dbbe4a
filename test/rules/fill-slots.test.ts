import fc from "fast-check";
import { munkres } from "munkres";
import { describe, expect, test } from "vitest";
import { moves } from "../../bench/assignment.ts";
import { assignSlots } from "../../rules/assign-slots.ts";
import { fillSlots } from "../../rules/fill-slots.ts";

const PRIORITIES = [1e9, 0.5, 0, -3];

const allowed = (member, slot) =>
  (slot.roles?.includes(member.role) ?? true) && (slot.tags ?? []).every((tag) => member.tags.includes(tag));

/** What one pair adds to each aim, the weightiest first. Less is better. */
const aimsOf = (member, slot, stays, score) => [
  -1,
  ...PRIORITIES.map((priority) => -Number((slot.priority ?? 0) === priority)),
  -Number(slot.preferredRoles?.includes(member.role) ?? false) -
    (slot.preferredTags ?? []).filter((tag) => member.tags.includes(tag)).length,
  -Number(stays),
  (member.x - slot.x) ** 2 + (member.y - slot.y) ** 2 + (slot.score ?? 0) + score,
];
const NOTHING = Array(PRIORITIES.length + 4).fill(0);
const plus = (a, b) => a.map((value, aim) => value + b[aim]);
const better = (a, b) => ((a.map((value, aim) => value - b[aim]).find(Boolean) ?? 0) < 0 ? a : b);

/** Tries every slot, and none, for each member in turn, keeping the best way to fill each set of slots. */
function bruteForce(members, slots, aims) {
  let best = new Map([[0, NOTHING]]);
  members.forEach((member, m) => {
    const next = new Map(best);
    for (const [filled, sum] of best)
      slots.forEach((slot, s) => {
        if (filled & (1 << s) || !allowed(member, slot)) return;
        const total = plus(sum, aims(m, s));
        next.set(filled | (1 << s), better(total, next.get(filled | (1 << s)) ?? total));
      });
    best = next;
  });
  return [...best.values()].reduce(better);
}

function expectBest(members, slots, score?) {
  const aims = (m, s) => aimsOf(members[m], slots[s], members[m].held === s, score?.(m, s) ?? 0);
  const result = fillSlots(members, slots, score);
  const pairs = result.flatMap((s, m) => (s < 0 ? [] : [[m, s]]));
  expect(result).toHaveLength(members.length);
  expect(new Set(pairs.map(([, s]) => s)).size).toBe(pairs.length);
  expect(pairs.filter(([m, s]) => !allowed(members[m], slots[s]))).toEqual([]);
  expect(pairs.map(([m, s]) => aims(m, s)).reduce(plus, NOTHING)).toEqual(bruteForce(members, slots, aims));
}

// Eighths add up exactly, so the costs can be compared for equality.
const eighths = (limit) => fc.integer({ min: -8 * limit, max: 8 * limit }).map((value) => value / 8);
const sometimes = (value) => fc.oneof(fc.constant(undefined), value);
const upToEight = (item) => fc.array(item, { maxLength: 8, size: "max" });
const roles = fc.subarray(["pike", "bow", "banner"]);
const tags = fc.subarray(["shield", "veteran"]);
const point = { x: eighths(6), y: eighths(6) };
const members = upToEight(
  fc.record({ ...point, role: fc.constantFrom("pike", "bow", "banner"), tags, held: sometimes(fc.nat(8)) }),
);
const slots = upToEight(
  fc.record({
    ...point,
    roles: sometimes(roles),
    tags: sometimes(tags),
    preferredRoles: sometimes(roles),
    preferredTags: sometimes(tags),
    priority: sometimes(fc.constantFrom(...PRIORITIES)),
    score: sometimes(eighths(50)),
  }),
);
const scores = sometimes(fc.array(fc.oneof(eighths(50), eighths(1e9)), { minLength: 64, maxLength: 64 }));
const pike = (x, y = 0) => ({ x, y, role: "pike", tags: [] });

describe("fillSlots", () => {
  test("equals brute force for up to eight members with roles, tags, priorities, held slots and scores", () => {
    fc.assert(
      fc.property(members, slots, scores, fc.constantFrom(0, 9_000), (squad, shape, table, away) =>
        expectBest(
          squad.map((member) => ({ ...member, x: member.x + away })),
          shape,
          table && ((m, s) => table[8 * m + s]),
        ),
      ),
      { seed: 4, numRuns: 3000 },
    );
  });

  test("equals brute force where slots ask nothing", () => {
    fc.assert(fc.property(members, upToEight(fc.record(point)), expectBest), { seed: 5, numRuns: 500 });
  });

  test("leaves out one of three members who fit only the same two slots", () => {
    const shape = [0, 1, 2].map((x) => ({ x, y: 0, roles: [x < 2 ? "pike" : "bow"] }));
    expect(fillSlots([pike(0), pike(1), pike(2)], shape)).toEqual([0, 1, -1]);
  });

  test("lets no score, however large, outweigh a priority", () => {
    const shape = [
      { x: 0, y: 0, score: -1e308 },
      { x: 9, y: 0, score: 1e308, priority: 1e-9 },
    ];
    expect(fillSlots([pike(0)], shape, (_, slot) => shape[slot].score)).toEqual([1]);
  });

  test("is not disturbed by a score that assigns slots itself", () => {
    const squad = [pike(5), pike(0), pike(3)];
    const shape = [pike(0, 1), pike(3, 1), pike(5, 1)];
    expect(fillSlots(squad, shape, () => assignSlots(shape, shape)[0])).toEqual([2, 0, 1]);
  });

  test.each([...moves(200)])(
    "finds the least distance for a large squad with roles: %s",
    (_, [units, places]) => {
      const squad = units.map((unit, index) => ({ ...unit, role: index % 3 ? "bow" : "pike", tags: [] }));
      for (const count of [200, 190, 120]) {
        const shape = places
          .slice(0, count)
          .map((at, index) => (index < 40 ? { ...at, roles: ["pike"] } : at));
        const table = squad.map((member) =>
          shape.map((slot) => (allowed(member, slot) ? aimsOf(member, slot, false, 0).at(-1) : Infinity)),
        );
        const found = fillSlots(squad, shape).reduce((sum, s, m) => sum + (s < 0 ? 0 : table[m][s]), 0);
        const optimum = munkres(table).reduce((sum, [m, s]) => sum + table[m][s], 0);
        expect(found).toBeCloseTo(optimum, 5);
      }
    },
  );
});
