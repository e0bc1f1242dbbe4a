import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gap, membersOf } from "../battles.ts";
import { at, company } from "./company.ts";

/** The most slots that can be filled, and the least cost of filling that many. */
function bruteForce(costs, member = 0, taken = 0, known = new Map()) {
  if (member === costs.length) return { filled: 0, cost: 0 };
  const key = member * 256 + taken;
  if (known.has(key)) return known.get(key);
  let best = bruteForce(costs, member + 1, taken, known);
  costs[member].forEach((cost, slot) => {
    if (cost === null || taken & (1 << slot)) return;
    const rest = bruteForce(costs, member + 1, taken | (1 << slot), known);
    const option = { filled: rest.filled + 1, cost: rest.cost + cost };
    if (option.filled > best.filled || (option.filled === best.filled && option.cost < best.cost))
      best = option;
  });
  known.set(key, best);
  return best;
}

describe("slots", () => {
  it("leave one of three who fit only the same two without, and report it", () => {
    const shapes = {
      post: [
        { x: 0, y: 0, roles: ["pike"] },
        { x: 1, y: 0, roles: ["pike"] },
        { x: 2, y: 0, roles: ["bow"] },
      ],
    };
    const { battle, squad, of } = company({ registry: { shapes } });
    squad("a", { shape: "post", members: [1, 2, 3].map(() => ({ role: "pike" })) });
    battle.tick(200);
    const members = membersOf(battle, "a");
    const odd = members.find(({ slot }) => slot === null);
    expect(new Set(members.map(({ slot }) => slot))).toEqual(new Set(["a/0", "a/1", null]));
    expect(of("unit.slotless")).toMatchObject([{ unit: odd.id, squad: "a" }]);
    expect(odd.position.y).toBeLessThan(-1);
  });

  it.each([() => NaN, () => Infinity, () => JSON.parse("{")])(
    "are still given out when the score %s fails, and the error names it",
    (score) => {
      const { battle, squad, errors } = company({ registry: { definitions: { odd: { score } } } });
      squad("a", { definition: "odd", size: 3 });
      expect(errors()).toEqual([expect.stringMatching(/score of definition "odd", in squad "a"/)]);
      expect(membersOf(battle, "a").filter(({ slot }) => slot !== null)).toHaveLength(3);
    },
  );

  it("go by tags and preferred roles before distance", () => {
    const slots = [
      { where: "front", tags: ["shield"] },
      { where: "rearCentre", preferredRoles: ["drummer"] },
    ];
    const { battle, squad } = company({ registry: { definitions: { file: { slots, files: 1 } } } });
    squad("a", {
      definition: "file",
      members: [{ role: "drummer", at: at(0, 2) }, { at: at(0, 0) }, { tags: ["shield"], at: at(0, -2) }],
    });
    expect(membersOf(battle, "a").map(({ intent }) => intent.position.y)).toEqual([-1.5, 0, 1.5]);
  });

  it("cost what brute force finds, for up to eight members with roles and scores", () => {
    const role = fc.constantFrom("pike", "bow", "drum");
    const metres = fc.integer({ min: -80, max: 80 }).map((tenths) => tenths / 10);
    const entry = fc.record({
      member: fc.record({ role, at: fc.record({ x: metres, y: metres }) }),
      terms: fc.record(
        { roles: fc.uniqueArray(role, { minLength: 1 }), score: metres },
        { requiredKeys: [] },
      ),
      scores: fc.array(metres, { minLength: 8, maxLength: 8 }),
    });
    const property = fc.property(fc.array(entry, { minLength: 1, maxLength: 8 }), (entries) => {
      const places = entries.map((_, slot) => at(2 * slot - (entries.length - 1), 0));
      const shapes = {
        row: { spacing: 1, slots: entries.map(({ terms }, slot) => ({ ...places[slot], ...terms })) },
      };
      const score = ({ id }, { x }) => entries[id].scores[Math.round((x + entries.length - 1) / 2)];
      const { battle, squad } = company({
        axes: "yUp",
        registry: { shapes, definitions: { scored: { score } } },
      });
      squad("a", {
        definition: "scored",
        shape: "row",
        members: entries.map(({ member }, id) => ({ ...member, id: `${id}` })),
      });
      const costs = entries.map(({ member, scores }) =>
        entries.map(({ terms }, slot) =>
          terms.roles?.includes(member.role) === false
            ? null
            : gap(member.at, places[slot]) ** 2 + scores[slot] + (terms.score ?? 0),
        ),
      );
      const paid = membersOf(battle, "a").flatMap(({ id, slot }) =>
        slot === null ? [] : [costs[id][slot.slice(2)]],
      );
      const best = bruteForce(costs);
      expect(paid).not.toContain(null);
      expect(paid).toHaveLength(best.filled);
      expect(paid.reduce((sum, cost) => sum + cost, 0)).toBeCloseTo(best.cost, 6);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
