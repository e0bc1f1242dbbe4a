import { describe, expect, it } from "vitest";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused } from "../squads/company.ts";

function twoEnemies(spec = {}) {
  const made = company({ combat: "builtin", tickRate: 20 });
  made.squad("a", { size: 20, ...spec });
  made.squad("near", { side: "red", at: at(-16, 12) });
  made.squad("far", { side: "red", at: at(10, 30) });
  const struck = () => new Set(made.of("unit.hit").flatMap(({ unit }) => squadOf.get(unit) ?? []));
  const squadOf = new Map(made.battle.units({ side: "red" }).map(({ id, squad }) => [id, squad]));
  return { ...made, struck };
}

describe("an order with a target", () => {
  it.each(["charge", "advance"])(
    "takes a %s past a nearer enemy, and is done when the target is gone",
    (type) => {
      const { battle, command, of, struck } = twoEnemies();
      const order = command("a", { type, target: "far" });
      expectRestores(battle, 20);
      tickUntil(battle, () => of("order.ended").length > 0, 90);
      expect(battle.squad("far")).toBeUndefined();
      expect(of("order.ended")).toMatchObject([{ order, outcome: "done" }]);
      expect(struck()).toEqual(new Set(["far"]));
    },
  );

  it("has archers shoot at it first, and at the nearest once it is gone", () => {
    const { battle, command, struck } = twoEnemies({ troop: "ranged" });
    command("a", { type: "fire", allowed: true, target: "far" });
    tickUntil(battle, () => !battle.squad("far"), 60);
    expect(struck()).toEqual(new Set(["far"]));
    tickUntil(battle, () => !battle.squad("near"), 60);
  });

  it("waits for a target that has yet to spawn", () => {
    const { battle, squad, command } = twoEnemies();
    squad("late", { side: "red", at: at(60, 0), delay: 100 });
    command("a", { type: "charge", target: "late" });
    tickUntil(battle, () => !battle.squad("late"), 90);
  });

  it("is refused if the target is unknown or no enemy, and is done at once if it went while queued", () => {
    const { battle, command, of } = twoEnemies();
    const give = (order) => () => battle.command({ squad: "a" }, order);
    expectRefused(battle, "unknown", give({ type: "advance", target: "b" }));
    expectRefused(battle, "invalid", give({ type: "fire", allowed: true, target: "a" }));
    command("a", { type: "fallBack" });
    const queued = command("a", { type: "charge", target: "far", queue: true });
    ok(battle.disband("far"));
    tickUntil(battle, () => of("squad.arrived").length > 0, 30);
    expect(of("order.ended").at(-1)).toMatchObject({ order: queued, outcome: "done" });
  });
});

describe("a task", () => {
  const hold = { type: "hold", at: at(0, -30) };

  it.each([30, 80])("has archers shoot their target from %i m, and not charge it", (metres) => {
    const { battle, squad, of } = company({ combat: "builtin", tickRate: 20 });
    squad("a", { troop: "ranged", size: 20 });
    squad("b", { side: "red", size: 20, at: at(0, metres) });
    ok(battle.assignTask({ side: "blue", goal: { type: "attack", squad: "b" } }));
    tickUntil(battle, () => of("task.ended").length > 0, 120);
    expect(new Set(of("unit.hit").map(({ kind }) => kind))).toEqual(new Set(["missile"]));
    expect(gap(battle.squad("a").centre, at(0, metres))).toBeGreaterThan(25);
  });

  it("takes all the squads that it names, whoever owns them, and no others", () => {
    const { battle, squad, of } = twoEnemies();
    ok(battle.join({ peer: "ann", side: "blue" }));
    squad("b", { at: at(50, 0), owner: "ann" });
    squad("c", { at: at(70, 0) });
    ok(battle.assignTask({ side: "blue", goal: hold, squads: ["b", "c"] }));
    ok(battle.disband("c"));
    expect(of("task.assigned").map(({ squad }) => squad)).toEqual(["b", "c"]);
    expectRefused(battle, "unknown", () => battle.assignTask({ side: "blue", goal: hold, squads: ["c"] }));
    expectRefused(battle, "invalid", () => battle.assignTask({ side: "blue", goal: hold, squads: ["far"] }));
  });

  it.each([
    [{ side: "bleu" }, /the side "bleu" has no squad/],
    [{ filter: { troop: "cavalry" } }, /squad "a" is not of the troop "cavalry"/],
    [{ filter: { minMembers: 21 } }, /fewer than 21 members/],
    [{ filter: { within: 5 } }, /more than 5 m from the goal/],
    [{ filter: { tag: "elite" } }, /lacks the tag "elite"/],
    [{ count: 2 }, /has no squad left/],
  ])("that is short of squads says why, once (%j)", (more, reason) => {
    const { battle, of } = twoEnemies();
    const { task } = ok(battle.assignTask({ side: "blue", goal: hold, ...more }));
    expectRestores(battle, 60);
    expect(of("task.waiting")).toMatchObject([{ task, reason: expect.stringMatching(reason) }]);
  });

  it("says so again when the reason changes", () => {
    const { battle, command, of } = twoEnemies();
    command("a", { type: "stop" });
    ok(battle.assignTask({ side: "blue", goal: hold }));
    ok(battle.join({ peer: "ann", side: "blue" }));
    ok(battle.setOwner("a", "ann"));
    expect(of("task.waiting").map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/under another's command/),
      expect.stringMatching(/has an owner/),
    ]);
  });
});
