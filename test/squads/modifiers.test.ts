import { describe, expect, it } from "vitest";
import { expectRestores, ok } from "../battles.ts";
import { at, company, expectRefused, move } from "./company.ts";

function pair() {
  const made = company({ axes: "yUp" });
  made.squad("a", { members: [{ id: "x" }, { id: "y" }] });
  const add = (target, modifier) => ok(made.battle.addModifier(target, modifier)).modifier;
  return { ...made, add, intent: (unit = "x") => (made.battle.tick(), made.battle.unit(unit).intent) };
}

describe("modifiers", () => {
  it("apply by priority, the unit's after the squad's, and each removal restores what was there", () => {
    const { battle, add, intent } = pair();
    const ids = [
      add({ unit: "x" }, { priority: -9, position: at(1, 9) }),
      add({ squad: "a" }, { priority: 5, position: at(2, 9) }),
      add({ squad: "a" }, { position: at(3, 9) }),
    ];
    const seen = [intent().position, ...ids.map((id) => ok(battle.removeModifier(id)) && intent().position)];
    expect(seen).toEqual([at(1, 9), at(2, 9), at(3, 9), at(-0.75, 0)]);
  });

  it("shift and turn one member, and leave the other", () => {
    const { battle, add, intent } = pair();
    add({ unit: "x" }, { offset: at(0, 3), facing: at(-2, 0) });
    battle.tick(200);
    expect(intent()).toMatchObject({ position: at(-0.75, 3), facing: at(-1, 0), shouldMove: false });
    expect(intent("y")).toMatchObject({ position: at(0.75, 0), facing: at(0, 1) });
  });

  it("cap the speed for as many ticks as they last, through a restore too", () => {
    const { battle, add, intent, command } = pair();
    command("a", move(0, 90));
    add({ squad: "a" }, { maxSpeed: 1, ticks: 30 });
    battle.tick(29);
    expect(intent().speed).toBeLessThanOrEqual(1);
    expectRestores(battle, 30);
    expect(intent().speed).toBeGreaterThan(3);
  });

  it("of a squad stay with the squad, and of a unit go with the unit", () => {
    const { battle, squad, add, intent } = pair();
    squad("b", { at: at(20, 0) });
    add({ squad: "a" }, { tags: ["ofA"] });
    add({ squad: "b" }, { tags: ["ofB"] });
    const own = add({ unit: "x" }, { tags: ["own"] });
    ok(battle.transfer("x", "b"));
    expect(intent().tags).toEqual(["ofB", "own"]);
    ok(battle.kill("x"));
    expectRefused(battle, "unknown", () => battle.removeModifier(own));
  });

  it("multiply their shares of speed, whatever their order and target, and may speed a unit up", () => {
    const { battle, add, command, intent } = pair();
    const speed = () => (battle.tick(180), intent().speed);
    command("a", move(0, 900));
    const usual = speed();
    add({ squad: "a" }, { id: "mud", speedShare: 0.3 });
    add({ unit: "x" }, { id: "fatigue", speedShare: 0.9, priority: -1 });
    expect(speed() / usual).toBeCloseTo(0.27);
    expect(battle.explain("x")).toMatch(/cut to 1.2 by the modifiers "mud" and "fatigue"/);
    ok(battle.removeModifier("fatigue"));
    add({ squad: "a" }, { id: "mud", speedShare: 1.5 });
    expect(speed() / usual).toBeCloseTo(1.5);
    expect(battle.unit("x").topSpeed).toBeCloseTo(6.6);
  });

  it("leave a unit to speed up again by its weight, however briefly they slowed it", () => {
    const { battle, add, command, intent } = pair();
    command("a", move(0, 900));
    battle.tick(180);
    ok(battle.removeModifier(add({ squad: "a" }, { maxSpeed: 1 })));
    expect(intent().speed).toBeLessThan(1.2);
  });

  it("have ids of their own on each target, where one replaces another with its deadline", () => {
    const { battle, add } = pair();
    const targets = [{ squad: "a" }, { unit: "x" }, { unit: "y" }];
    const returned = targets.map((target) => add(target, { id: "mud", maxSpeed: 1, ticks: 5 }));
    expect(add(targets[1], { id: "mud", hold: true })).toBe(returned[1]);
    ok(battle.removeModifier(returned[2]));
    const listed = () => targets.map((target) => battle.modifiers(target));
    const held = { id: "mud", hold: true, until: null };
    expect(listed()).toEqual([[{ id: "mud", maxSpeed: 1, until: 6 }], [held], []]);
    expectRestores(battle, 6);
    expect(listed()).toEqual([[], [held], []]);
    ok(battle.removeModifier("mud", targets[1]));
    expect(listed()).toEqual([[], [], []]);
  });

  it("are refused for nobody, and past ten times a unit's top speed", () => {
    const { battle, add } = pair();
    add({ squad: "a" }, { id: "mud" });
    expectRefused(battle, "unknown", () => battle.addModifier({ unit: "z" }, {}));
    expectRefused(battle, "unknown", () => battle.removeModifier("mud", { unit: "x" }));
    expectRefused(battle, "invalid", () => battle.addModifier({ unit: "x" }, { speedShare: 11 }));
  });
});
