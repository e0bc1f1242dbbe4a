import fc from "fast-check";
import { expect, it } from "vitest";
import { gap, membersOf, ok, tickUntil } from "../battles.ts";
import { drawn, wallWithGate } from "../movement/ground.ts";
import { at, company } from "../squads/company.ts";

const terrain = drawn(wallWithGate(4), { half: 30 });

/** Open ground, on either side of the wall. */
const goal = fc.record({ x: fc.integer({ min: -15, max: 15 }), y: fc.constantFrom(-18, -10, 10, 18) });

/** Each is cut short after `ticks`: before its path is found, on the way, in the gate or while it settles. */
const step = fc.record({
  order: fc.oneof(
    fc.record({ type: fc.constant("move"), to: goal, queue: fc.boolean() }),
    fc.constantFrom(
      { type: "stop" },
      { type: "face", facing: at(1, 0) },
      { type: "shape", shape: "column" },
      { type: "shape", shape: "line", files: 6 },
    ),
  ),
  ticks: fc.constantFrom(0, 1, 10, 40, 70, 100),
});

it("wherever a march is cut short, a stop holds, each order ends once, and the last move arrives", () => {
  const property = fc.property(fc.array(step, { minLength: 5 }), goal, (steps, to) => {
    const { battle, squad, of } = company({ terrain, tickRate: 10 });
    squad("a", { size: 6, files: 6, at: at(0, -10) });
    const give = (order) => ok(battle.command({ squad: "a" }, order)).order;
    const given = new Set();
    for (const { order, ticks } of steps) {
      given.add(give(order));
      const { centre } = battle.squad("a");
      battle.tick(ticks);
      if (order.type === "stop") expect(battle.squad("a")).toMatchObject({ centre, order: null, path: [] });
    }
    given.add(give({ type: "move", to }));
    tickUntil(battle, () => battle.squad("a").order === null, 60);
    const ended = of("order.ended");
    expect(ended.map(({ order }) => order).sort()).toEqual([...given].sort());
    expect(of("squad.blocked")).toEqual([]);
    expect(gap(battle.squad("a").centre, to)).toBeLessThan(0.1);
    for (const { position, intent } of membersOf(battle, "a"))
      expect(gap(position, intent.position)).toBeLessThan(0.5);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});
