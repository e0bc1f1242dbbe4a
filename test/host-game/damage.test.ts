import { describe, expect, it } from "vitest";
import { restoreBattle } from "../../index.ts";
import { expectRestores, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused } from "../squads/company.ts";

const troops = { ox: { health: 3 } };

describe.each(["builtin", "external"])("a host's damage, with %s combat,", (combat) => {
  function herd() {
    const made = company({ combat, registry: { troops } });
    made.squad("a", { members: [{ id: "ox", troop: "ox" }, { id: "man" }] });
    return { ...made, health: (id) => made.battle.unit(id).health };
  }

  it("wounds in foot soldiers' health, heals no further than full, and names the killer", () => {
    const { battle, of, health } = herd();
    ok(battle.damage("ox", 1.5, "man"));
    expect([health("ox"), health("man")]).toEqual([0.5, 1]);
    expect(battle.explain("ox")).toMatch(/troop "ox".*Health: 50% is left of 3 times/s);
    expect([...battle.bulk.health()]).toEqual([0.5, 1]);
    expectRestores(battle, 1, { registry: { troops } });
    ok(battle.damage("ox", -99));
    for (let hit = 0; hit < 30; hit++) ok(battle.damage("ox", 0.1, `gone ${hit}`));
    expect(of("unit.hit")).toHaveLength(31);
    expect(of("unit.hit")[0]).toMatchObject({ unit: "ox", by: "man", amount: 1.5, kind: "host" });
    expect(of("unit.died")).toMatchObject([{ unit: "ox", by: "gone 29" }]);
  });

  it("leaves no wound for the next unit in the row", () => {
    const { battle, health, of } = herd();
    ok(battle.damage("ox", 2));
    ok(battle.kill("ox"));
    ok(battle.recruit("a", [{ id: "new" }]));
    expect(health("new")).toBe(1);
    expect(of("unit.died")).toMatchObject([{ by: null }]);
  });

  it("is refused for nobody, and for an amount that is no number", () => {
    const { battle } = herd();
    expectRefused(battle, "unknown", () => battle.damage("cow", 1));
    for (const amount of [NaN, Infinity, "1"])
      expectRefused(battle, "invalid", () => battle.damage("ox", amount));
  });
});

function brawl(damage) {
  const made = company({ combat: "builtin", tickRate: 10, registry: { damage } });
  made.squad("a", { size: 6 });
  made.squad("b", { side: "red", size: 6, at: at(0, 4), facing: at(0, -1) });
  tickUntil(made.battle, () => made.battle.squads().length < 2, 200);
  return made;
}

describe("built-in combat", () => {
  it("reports hits that add up to each death, the last of them the killer's", () => {
    const { of } = brawl();
    expect(of("unit.died").length).toBeGreaterThan(5);
    for (const { unit, by } of of("unit.died")) {
      let taken = 0;
      expect(of("unit.hit").find((hit) => hit.unit === unit && (taken += hit.amount) >= 1).by).toBe(by);
    }
  });

  it.each([
    [0.1, 60],
    [0.3, 60],
    [1.1, 10],
    [0.5, 1],
  ])("strikes and shoots every %s s, at %i ticks a second", (seconds, tickRate) => {
    const troops = {
      ox: { health: 9999, melee: { seconds }, missile: { seconds, accuracy: 1, range: 1000 } },
    };
    const { battle, squad, of } = company({ combat: "builtin", tickRate, registry: { troops } });
    squad("a", { troop: "ox", size: 1 });
    squad("b", { side: "red", troop: "ox", size: 1, at: at(0, 1.5) });
    squad("c", { side: "red", troop: "ox", size: 1, at: at(0, 7) });
    battle.tick(60 * tickRate);
    const shares = ["unit-1", "unit-3"].map(
      (id) => (of("unit.hit").filter(({ by }) => by === id).length * seconds) / 60,
    );
    expect(shares).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  });

  it("does the damage that the registry reckons", () => {
    const { battle, of } = brawl(({ by, amount }) => (by.side === "red" ? 0 : 2 * amount));
    expect(battle.units().map(({ side, health }) => [side, health])).toEqual(Array(6).fill(["blue", 1]));
    expect(of("unit.hit").some(({ amount }) => amount === 0)).toBe(true);
    expect(() => restoreBattle(battle.snapshot())).toThrow(/needs the registry.*damage/);
  });

  it.each([
    ["throws", () => JSON.parse("{")],
    ["rejects", async () => JSON.parse("{")],
    ["gives nothing", () => undefined],
    ["gives NaN", () => NaN],
    ["gives less than 0", () => -1],
  ])("does its usual damage, and logs once, if the registry's %s", (_, damage) => {
    const { of, errors } = brawl(damage);
    expect(of("unit.hit")).toEqual(brawl().of("unit.hit"));
    expect(errors()).toEqual([expect.stringMatching(/registry's damage/)]);
  });
});
