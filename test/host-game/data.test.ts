import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { restoreBattle } from "../../index.ts";
import { ok } from "../battles.ts";
import { company, expectRefused } from "../squads/company.ts";

describe("a host's data", () => {
  it("comes back from a snapshot as it would from JSON", () => {
    const json = fc
      .jsonValue({ maxDepth: 4 })
      .filter((value) => !JSON.stringify(value).includes("__proto__"));
    const property = fc.property(json, (data) => {
      const { battle, squad } = company();
      squad("a", { data, members: [{ id: "x", data }, { id: "y" }], delay: 1 });
      const copy = restoreBattle(battle.snapshot());
      copy.tick(2);
      const expected = JSON.parse(JSON.stringify(data));
      expect([copy.squad("a").data, copy.unit("x").data, copy.unit("y").data]).toEqual([
        expected,
        expected,
        undefined,
      ]);
    });
    fc.assert(property, { seed: 15, numRuns: 100 });
  });

  it("is copied in and out, counts in the hash, and goes with a unit, a split and a death", () => {
    const { battle, squad, of } = company();
    squad("a", { members: [{ id: "x" }, { id: "y" }] });
    const [before, purse] = [battle.hash(), { gold: 3 }];
    ok(battle.setData({ unit: "x" }, purse));
    expect(battle.hash()).not.toBe(before);
    ok(battle.setData({ squad: "a" }, ["banner"]));
    purse.gold = battle.unit("x").data.gold = 0;
    expect(battle.explain("x")).toContain('Data: {"gold":3}\nSquad data: ["banner"]');
    ok(battle.split("a", ["x"]));
    ok(battle.kill("x"));
    expect(of("unit.died")[0].last.data).toEqual({ gold: 3 });
    expect(of("squad.disbanded")[0].last.data).toEqual(["banner"]);
  });

  it("does not pass to a new squad of the same id", () => {
    const { battle, squad } = company();
    squad("a", { data: 1 });
    ok(battle.disband("a"));
    squad("a");
    expect(battle.squad("a")).not.toHaveProperty("data");
  });

  const cycle = { next: {} };
  cycle.next = cycle;
  it.each([
    ["nothing", undefined, "invalid", /data: /],
    ["a Map", new Map([[1, 2]]), "invalid", /plain data/],
    ["a function", { run() {} }, "invalid", /plain data/],
    ["NaN", [NaN], "invalid", /plain data/],
    ["half a character", { "\ud800": 1 }, "invalid", /data: /],
    ["a key that MessagePack refuses", JSON.parse('{"a":{"__proto__":1}}'), "invalid", /__proto__/],
    ["a cycle", cycle, "overLimit", /32 levels/],
    ["a long text", "x".repeat(20_000), "overLimit", /16384 characters/],
    ["a long list", Array(1e6).fill(0), "overLimit", /16384 characters/],
  ])("is refused if it is %s", (_, data, reason, message) => {
    const { battle, squad } = company();
    squad("a");
    expectRefused(battle, reason, () => battle.setData({ squad: "a" }, data), message);
  });
});
