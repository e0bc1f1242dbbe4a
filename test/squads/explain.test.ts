import { describe, expect, it } from "vitest";
import { gridTerrain, restoreBattle } from "../../index.ts";
import { ok, tickUntil } from "../battles.ts";
import { at, company, move } from "./company.ts";

const wallWith = (gate) =>
  gridTerrain(
    Array.from({ length: 60 }, (_, row) =>
      row === 30 ? "#".repeat(19) + gate + "#".repeat(19) : ".".repeat(40),
    ),
  );
const comesToSay = (battle, words, seconds = 30) =>
  expect(
    tickUntil(battle, () => battle.units().some(({ id }) => words.test(battle.explain(id))), seconds),
  ).toBeLessThan(seconds);

describe("explain", () => {
  it("gives the slot, the order, the intent and the speed, and changes nothing", () => {
    const { battle, squad, command } = company();
    squad("a");
    expect(battle.explain("unit-1")).toMatch(/no movement order, and holds at \(0, 0\)/);
    command("a", move(0, 40, { speed: 2 }));
    battle.tick(60);
    const hash = battle.hash();
    expect(battle.explain("unit-1").split("\n")).toEqual([
      expect.stringMatching(/"unit-1".*"leader".*squad "a"/),
      expect.stringMatching(/^Slot: number 0 of "line", 2.3 m left/),
      expect.stringMatching(/^Squad: .*move to \(0, 40\), from the host.*2 m\/s, as ordered/),
      expect.stringMatching(/^Intent: it goes to/),
      expect.stringMatching(/^Speed: 2 m\/s, in step/),
    ]);
    expect(battle.hash()).toBe(hash);
  });

  it("answers in one safe line for an id that is no unit's", () => {
    const { battle, squad } = company();
    squad("a");
    expect(battle.explain("x\n\u001b")).toMatch(/^There is no unit "x\\u000a\\u001b".*\.$/);
    expect(battle.explain("a")).toMatch(/a squad of that id.*"unit-1"/);
    expect(battle.explain(undefined)).toMatch(/id of a unit/);
  });

  it("says what a squad waits for", () => {
    const { battle, squad } = company({ mode: "enlisted", figures: { spawnsPerTick: 1 } });
    squad("a");
    expect(battle.explain("unit-1")).toMatch(/lobby/);
    ok(battle.start());
    battle.tick();
    expect(battle.explain("unit-1")).toMatch(/waits for its formation, with 3 more/);
    expect(battle.explain("unit-4")).toMatch(/not spawned yet/);
  });

  it("names a slot's terms, and says why a member has none", () => {
    const { battle, squad } = company({
      registry: { definitions: { pikes: { slots: [{ where: "all", roles: ["pike"] }] } } },
    });
    squad("a", { definition: "pikes", members: [{ role: "pike" }, { role: "cook" }] });
    expect(battle.explain("unit-1")).toMatch(/needs the role "pike"/);
    expect(battle.explain("unit-2")).toMatch(/Slot: none.*trails/);
  });

  it("names the modifiers that hold a unit and slow it", () => {
    const { battle, squad } = company();
    squad("a");
    ok(battle.addModifier({ squad: "a" }, { id: "mud", speedShare: 0.5, ticks: 9 }));
    ok(battle.addModifier({ unit: "unit-1" }, { id: "net", hold: true }));
    expect(battle.explain("unit-1")).toMatch(
      /held by the modifier "net"[^]*cut to 2.2 by the modifier "mud"[^]*until tick 10/,
    );
  });

  it("tells of a gate and its queue", () => {
    const { battle, squad, command } = company({ terrain: wallWith("..") });
    squad("a", { at: at(20, 20), size: 24, files: 8 });
    squad("b", { at: at(20, 40), size: 24, files: 8 });
    command("a", move(20, 50));
    command("b", move(20, 10));
    comesToSay(battle, /narrowed to \d abreast/);
    comesToSay(battle, /queueing/);
  });

  it("remembers that a squad was blocked, through a restore too", () => {
    const terrain = wallWith("##");
    const { battle, squad, command } = company({ terrain });
    squad("a", { at: at(20, 20) });
    command("a", move(20, 50));
    comesToSay(battle, /no path leads all the way/);
    comesToSay(battle, /was blocked: no path/);
    expect(restoreBattle(battle.snapshot(), { terrain }).explain("unit-1")).toBe(battle.explain("unit-1"));
  });

  it("tells of stragglers", () => {
    const { battle, squad, command } = company();
    squad("a", { size: 9 });
    command("a", move(0, 90));
    ok(battle.setPosition("unit-2", at(0, -9)));
    comesToSay(battle, /slowed for stragglers/);
  });

  it("points at a host's mover that moves nobody, with the lines of the driver, the behaviour and the task", () => {
    const { battle, squad } = company({ registry: { drivers: { idle: { apply() {} } } } });
    squad("a", { driver: "idle", behaviour: "guard" });
    ok(battle.assignTask({ id: "hill", side: "blue", goal: { type: "hold", at: at(0, 90) } }));
    comesToSay(
      battle,
      /from its task[^]*stuck.*host's mover[^]*Behaviour: "guard".*outranked[^]*Driver: "idle"[^]*Task: .*"hill"/,
    );
  });
});
