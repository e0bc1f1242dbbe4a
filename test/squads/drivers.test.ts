import { describe, expect, it } from "vitest";
import { createBattle, restoreBattle } from "../../index.ts";
import { gap, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, ledgerDriver, move } from "./company.ts";

function driven(config = {}) {
  const ledger = ledgerDriver();
  const registry = {
    drivers: { mine: ledger.driver, idle: { apply() {} } },
    definitions: { carts: { driver: "mine" } },
  };
  return { ...ledger, ...company({ registry, ...config }), registry };
}

describe("a driver", () => {
  it("takes the walker's place for its own squad, until it is taken off", () => {
    const { battle, squad, command, of } = driven();
    squad("still", { driver: "idle" });
    squad("driven", { at: at(20, 0), driver: "mine" });
    const before = membersOf(battle, "still").map((unit) => unit.position);
    command("still", move(0, 10));
    command("driven", move(20, 10));
    tickUntil(battle, () => of("squad.arrived").length > 0, 10);
    expect(of("squad.arrived")).toMatchObject([{ squad: "driven" }]);
    expect(membersOf(battle, "still").map((unit) => unit.position)).toEqual(before);
    ok(battle.setDriver("still", null));
    command("still", move(0, 12));
    tickUntil(battle, () => of("squad.arrived").length > 1, 10);
  });

  it("comes from the definition, unless the spec names another, and passes to a split", () => {
    const { battle, squad, held } = driven();
    squad("a", { definition: "carts", size: 3 });
    squad("b", { definition: "carts", size: 3, at: at(20, 0), driver: "idle" });
    const halves = ["a", "b"].map((id) => ok(battle.split(id, [battle.squad(id).members[1]])).squad);
    expect(["a", "b", ...halves].map((id) => battle.squad(id).driver)).toEqual([
      "mine",
      "idle",
      "mine",
      "idle",
    ]);
    expect([...held.values()].sort()).toEqual(["a", "a", halves[0]]);
  });

  it.each([
    ["a death", (battle) => battle.kill("x"), ["y"]],
    ["a dismissal", (battle) => battle.dismiss("x"), ["y"]],
    ["a transfer", (battle) => battle.transfer("x", "b"), ["y"]],
    ["a merge", (battle) => battle.merge("b", "a"), []],
    ["disbanding", (battle) => battle.disband("a"), []],
    ["a change of driver", (battle) => battle.setDriver("a", "idle"), []],
    ["a stop", (battle) => battle.stop(), []],
  ])("is told to release once at %s", (_, act, kept) => {
    const { battle, squad, held, faults } = driven();
    squad("a", { driver: "mine", members: [{ id: "x" }, { id: "y" }] });
    squad("b", { at: at(20, 0) });
    expect([...held.keys()]).toEqual(["x", "y"]);
    act(battle);
    expect([...held.keys()]).toEqual(kept);
    battle.stop();
    expect([held.size, faults]).toEqual([0, []]);
  });

  it("acquires afresh in a restored battle, which needs its name", () => {
    const { battle, squad, command } = driven();
    squad("a", { driver: "mine" });
    command("a", move(0, 30));
    battle.tick(20);
    const fresh = ledgerDriver();
    const copy = restoreBattle(battle.snapshot(), { registry: { drivers: { mine: fresh.driver } } });
    for (const each of [battle, copy]) each.tick(50);
    expect([copy.hash(), fresh.held.size, fresh.faults]).toEqual([battle.hash(), 4, []]);
    expect(() => restoreBattle(battle.snapshot())).toThrow(/no driver "mine"/);
  });

  it("is refused by a name that the registry lacks", () => {
    const { battle, squad } = driven();
    squad("a");
    expectRefused(battle, "invalid", () => battle.setDriver("a", "mien"), /"mine"/);
    expectRefused(battle, "invalid", () =>
      battle.createSquad({ side: "blue", at: at(9, 9), size: 1, driver: "x" }),
    );
    expectRefused(battle, "unknown", () => battle.setDriver("b", "mine"));
  });

  it.each([
    ["throws", () => JSON.parse("{"), "threw in apply"],
    ["returns NaN", ([{ id }]) => [{ unit: id, at: at(NaN, 0) }], "returned a bad value"],
    ["returns a promise", async () => [], "returned a bad value"],
  ])("that %s on every tick is reported once a minute, and other squads go on", (_, apply, fault) => {
    const { battle, squad, command, errors, of } = company({ registry: { drivers: { bad: { apply } } } });
    squad("a", { driver: "bad" });
    squad("b", { at: at(20, 0) });
    command("b", move(20, 10));
    battle.tick(3600);
    expect(errors()).toEqual([expect.stringContaining(`driver "bad" of squad "a" ${fault}`)]);
    expect(of("squad.arrived")).toHaveLength(1);
    battle.tick();
    expect(errors()).toHaveLength(2);
  });

  it("can neither call the battle nor move another squad's units", () => {
    let reply;
    const apply = () => ((reply = battle.kill("other")), [{ unit: "other", at: at(1, 1) }]);
    const { battle, squad } = company({ registry: { drivers: { greedy: { apply } } } });
    squad("a", { driver: "greedy" });
    squad("b", { at: at(20, 0), members: [{ id: "other" }] });
    battle.tick();
    expect([reply.reason, battle.unit("other").position]).toEqual(["wrongState", at(20, 0)]);
  });

  it("leaves requests that replay exactly with the driver off", () => {
    const { battle, squad, command, registry } = driven({ combat: "builtin" });
    const recorded = [];
    battle.requests$.subscribe((accepted) => recorded.push(JSON.parse(JSON.stringify(accepted))));
    squad("a", { driver: "mine", size: 8 });
    squad("b", { side: "red", at: at(0, 12), size: 8 });
    command("a", { type: "charge" });
    command("b", { type: "charge" });
    battle.tick(600);
    const replay = createBattle({
      combat: "builtin",
      registry: { ...registry, drivers: { mine: { apply() {} } } },
    });
    for (const { tick, request } of recorded) {
      replay.tick(tick - replay.ticks);
      ok(replay.request(request));
    }
    replay.tick(600 - replay.ticks);
    expect(recorded.length).toBeGreaterThan(50);
    expect(replay.hash()).toBe(battle.hash());
  });
});

describe("a host's mover that is slow to accelerate, is knocked about and reports three ticks late", () => {
  it.each([
    [2, 0, 40],
    [4, 30, -25],
    [3, -6, 2],
    [1, 50, 50],
  ])("at %s m/s² still arrives in shape at (%s, %s), once, and then stands still", (acceleration, x, y) => {
    const { battle, squad, command, of } = company({ movement: "external" });
    squad("a", { size: 12, files: 4 });
    const bodies = membersOf(battle, "a").map(({ id, position }) => ({
      id,
      ...position,
      vx: 0,
      vy: 0,
      past: [],
    }));
    const step = () => {
      bodies.forEach((body, index) => {
        const { position, speed, shouldMove } = battle.unit(body.id).intent;
        const perMetre = shouldMove ? speed / (gap(position, body) || 1) : 0;
        const wanted = at(
          (position.x - body.x) * perMetre - body.vx,
          (position.y - body.y) * perMetre - body.vy,
        );
        const share = Math.min(1, acceleration / 60 / (Math.hypot(wanted.x, wanted.y) || 1));
        body.x += (body.vx += wanted.x * share) / 60;
        body.y += (body.vy += wanted.y * share) / 60;
        if (battle.ticks === 20 + 9 * index) body[index % 2 ? "x" : "y"] -= 2;
        if (body.past.push(at(body.x, body.y)) > 3) ok(battle.setPosition(body.id, body.past.shift()));
      });
    };
    command("a", move(x, y));
    tickUntil(battle, () => of("order.ended").length > 0, 90, step);
    const seconds = (count, each) => {
      const until = battle.ticks + 60 * count;
      tickUntil(
        battle,
        () => battle.ticks === until,
        count + 1,
        () => (step(), each?.()),
      );
    };
    seconds(5, () => expect(membersOf(battle, "a").filter((unit) => unit.intent.shouldMove)).toEqual([]));
    expect([of("squad.arrived").length, of("squad.blocked").length]).toEqual([1, 0]);
    expect(gap(battle.squad("a").centre, at(x, y))).toBeLessThan(0.01);
    for (const unit of membersOf(battle, "a"))
      expect(gap(unit.position, unit.intent.position)).toBeLessThan(0.45);
  });
});
