import { describe, expect, it } from "vitest";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";

/** Blue, with green close by and red further off. */
function threeSides(relation, config = {}) {
  const made = company({ combat: "builtin", tickRate: 20, ...config });
  ok(made.battle.setRelation("green", "blue", relation));
  made.squad("blue", { size: 10, troop: config.troop });
  made.squad("green", { side: "green", size: 10, at: at(0, -4) });
  made.squad("red", { side: "red", size: 2, at: at(0, 60) });
  return made;
}

describe.each(["ally", "neutral"])("a side that is %s", (relation) => {
  it("is neither struck nor shot", () => {
    const { battle, squad, of } = threeSides(relation);
    squad("bows", { troop: "ranged", at: at(15, 0) });
    battle.tick(400);
    expect(battle.explain("unit-1")).toMatch(new RegExp(`Sides: "green" is (an )?${relation};`));
    expect(of("unit.hit")).toEqual([]);
  });

  it.each([{ type: "charge" }, { type: "advance" }, { type: "delegate", on: true }])(
    "is passed over by $type",
    (order) => {
      const { battle, command } = threeSides(relation);
      command("blue", order);
      tickUntil(battle, () => !battle.squad("red"), 40);
      expect(battle.squad("green").members).toHaveLength(10);
    },
  );

  it("does not draw a guard, and cannot be a target or a task's goal", () => {
    const { battle } = threeSides(relation);
    ok(battle.setBehaviour("blue", "guard"));
    battle.tick(100);
    expect(battle.actor("behaviour", "blue").getSnapshot().value).toEqual({ onDuty: "standing" });
    const goal = { type: "attack", squad: "green" };
    expectRefused(battle, "invalid", () => battle.assignTask({ side: "blue", goal }), /no enemy/);
    expectRefused(battle, "invalid", () =>
      battle.command({ squad: "blue" }, { type: "charge", target: "green" }),
    );
  });

  it("keeps its ground when a squad is sent there", () => {
    const { battle, command, of } = threeSides(relation);
    command("blue", move(0, -4));
    tickUntil(battle, () => of("squad.arrived").length > 0, 30);
    expect(gap(battle.squad("blue").centre, at(0, -4))).toBeGreaterThan(2);
  });

  it("ends a fight, its orders and its tasks when peace is made, and fights again after", () => {
    const { battle, command, of } = threeSides("enemy");
    command("blue", { type: "charge", target: "green" });
    ok(battle.assignTask({ side: "green", goal: { type: "attack", squad: "blue" } }));
    tickUntil(battle, () => of("unit.hit").length > 0, 10);
    ok(battle.setRelation("blue", "green", relation));
    const hits = of("unit.hit").length;
    expectRestores(battle, 100);
    expect(of("unit.hit")).toHaveLength(hits);
    expect(of("task.ended")).toMatchObject([{ outcome: "done" }]);
    expect(battle.squads().map(({ order }) => order)).toEqual([null, null, null]);
    ok(battle.setRelation("blue", "green", "enemy"));
    command("blue", { type: "charge" });
    tickUntil(battle, () => of("unit.hit").length > hits, 10);
  });
});

describe("relations", () => {
  it("hold both ways, are not passed on, and are announced only when they change", () => {
    const { battle, of } = company();
    for (const [a, b] of [
      ["b", "__proto__"],
      ["b", "c"],
      ["c", "b"],
    ])
      ok(battle.setRelation(a, b, "ally"));
    const asked = [
      ["__proto__", "b"],
      ["__proto__", "c"],
      ["c", "c"],
    ].map(([a, b]) => battle.relation(a, b));
    expect(asked).toEqual(["ally", "enemy", "ally"]);
    expect(of("relation.changed")).toHaveLength(2);
    expect(battle.relations()).toEqual([
      { a: "__proto__", b: "b", relation: "ally" },
      { a: "b", b: "c", relation: "ally" },
    ]);
  });

  it("are refused for one side with itself, between Captain mode's sides, and past the limit", () => {
    const { battle } = company({ mode: "captain" });
    expectRefused(battle, "invalid", () => battle.setRelation("a", "a", "enemy"));
    expectRefused(battle, "invalid", () => battle.setRelation("attacker", "defender", "ally"));
    for (let side = 0; side < 10_000; side++) battle.setRelation("a", `${side}`, "neutral");
    expectRefused(battle, "overLimit", () => battle.setRelation("a", "b", "ally"));
    ok(battle.setRelation("a", "1", "enemy"));
    ok(battle.setRelation("a", "b", "ally"));
  });

  it.each([
    ["ally", 1],
    ["neutral", 0],
    ["enemy", 0],
  ])("let a squad that passes to a side that is %s keep %i queued orders", (relation, kept) => {
    const { battle, command } = threeSides(relation);
    ok(battle.join({ peer: "ann", side: "green" }));
    command("blue", move(30, 0));
    command("blue", move(30, 30, { queue: true }));
    ok(battle.setOwner("blue", "ann"));
    expect(battle.squad("blue").queue).toHaveLength(kept);
  });
});
