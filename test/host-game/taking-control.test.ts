import { describe, expect, it } from "vitest";
import { createMachine, emit } from "xstate";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";
import { answering, brace, command, listener, usurper } from "./machines.ts";

const registry = { behaviours: { usurper, second: usurper, listener }, orders: { brace } };
const FLIGHT = move(0, -40);

function owned(config = {}, spec = {}) {
  const scene = company({ registry, tickRate: 10, ...config });
  ok(scene.battle.join({ peer: "ann", side: "blue" }));
  scene.squad("a", { owner: "ann", behaviour: "usurper", ...spec });
  return { ...scene, signal: (type) => ok(scene.battle.signal("a", { type })) };
}

describe("a behaviour that has taken control", () => {
  it("has the orders of a player and of the host refused, until its state is left", () => {
    const { battle, signal } = owned();
    ok(battle.order("ann", { type: "fire", allowed: false }));
    signal("SEIZE");
    expect(battle.squad("a")).toMatchObject({ controlledBy: "usurper", order: FLIGHT });
    const orders = [
      move(5, 5),
      move(5, 5, { queue: true }),
      { type: "stop" },
      { type: "fire", allowed: false },
      { type: "delegate", on: true },
      { type: "brace", seconds: 1 },
    ];
    for (const order of orders) {
      expectRefused(battle, "wrongState", () => battle.order("ann", order), /while "usurper" has control/);
      expectRefused(battle, "wrongState", () => battle.command({ squad: "a" }, order));
      expectRefused(battle, "wrongState", () => battle.preview({ peer: "ann" }, order));
    }
    expect(battle.explain(battle.squad("a").members[0])).toMatch(
      /obeys nobody else[^]*"ruling", and has taken control/,
    );
    expectRestores(battle, 10, { registry });
    signal("YIELD");
    expect(battle.squad("a").controlledBy).toBeUndefined();
    ok(battle.order("ann", move(5, 5)));
    expect(battle.squad("a").order).toEqual(move(5, 5));
  });

  it.each([
    ["a march", move(30, 0)],
    ["a host's order", { type: "brace", seconds: 9 }],
  ])("ends %s and all that is queued behind it", (_, first) => {
    const { battle, signal, command, of } = owned();
    const ids = [first, { type: "shape", shape: "wedge", queue: true }, move(9, 9, { queue: true })].map(
      (order) => command("a", order),
    );
    signal("SEIZE");
    expect(
      of("order.ended")
        .filter(({ order }) => ids.includes(order))
        .map(({ outcome }) => outcome),
    ).toEqual(Array(3).fill("replaced"));
    tickUntil(battle, () => battle.squad("a").order === null, 60);
    signal("YIELD");
    battle.tick(20);
    expect(battle.squad("a").shape).not.toBe("wedge");
    expect(gap(battle.squad("a").centre, FLIGHT.to)).toBeLessThan(0.5);
  });

  it("ends orders that wait for the squad to spawn, and overrides a stop", () => {
    const { battle, signal, command, squad } = owned({}, { delay: 5 });
    command("a", move(30, 0));
    signal("SEIZE");
    squad("b", { at: at(20, 0), behaviour: "usurper" });
    command("b", { type: "stop" });
    battle.signal("b", { type: "SEIZE" });
    battle.tick(10);
    expect(battle.squads().map(({ order, queue }) => [order, queue])).toEqual(Array(2).fill([FLIGHT, []]));
  });

  it("is passed over by an order to a whole army or formation, unless that names it", () => {
    const { battle, signal, squad } = owned();
    squad("b", { owner: "ann", at: at(20, 0) });
    signal("SEIZE");
    expectRefused(battle, "wrongState", () => battle.order("ann", move(5, 5, { squads: ["a", "b"] })));
    ok(battle.order("ann", move(5, 5)));
    expect(battle.squads().map(({ order }) => order)).toEqual([FLIGHT, move(5, 5)]);
  });

  it("calls the squad away from a task or the team AI, which have it back afterwards", () => {
    const { battle, squad, command, of } = company({ registry, tickRate: 10 });
    squad("a", { behaviour: "usurper" });
    squad("b", { at: at(20, 0), behaviour: "usurper" });
    squad("foe", { side: "red", at: at(0, 200) });
    command("b", { type: "delegate", on: true });
    ok(battle.assignTask({ id: "t", side: "blue", goal: { type: "hold", at: at(0, 90) } }));
    const signal = (type) => ["a", "b"].forEach((id) => battle.signal(id, { type }));
    const orders = () => ["a", "b"].map((id) => battle.squad(id).order);
    battle.tick(15);
    signal("SEIZE");
    battle.tick(30);
    expect(of("task.released")).toMatchObject([{ squad: "a", reason: "calledAway" }]);
    expect(orders()).toEqual([FLIGHT, FLIGHT]);
    signal("YIELD");
    battle.tick(15);
    expect(battle.squad("a").task).toBe("t");
    for (const order of orders()) expect(order).not.toEqual(FLIGHT);
  });

  it("holds against an AI captain", () => {
    const captain = { teamCap: 1, botsPerSide: 4, aiCaptains: true };
    const { battle } = company({ registry, tickRate: 10, mode: "captain", captain });
    battle.start();
    tickUntil(battle, () => battle.squads().some(({ order }) => order), 20);
    const { id, owner } = battle.squads().find(({ order }) => order);
    expect(battle.peer(owner).ai).toBe(true);
    battle.addBehaviour(id, "usurper");
    const givers = [];
    battle.orders$.subscribe(({ squad, peer }) => squad === id && givers.push(peer));
    battle.signal(id, { type: "SEIZE" });
    battle.tick(40);
    expect(givers).toEqual([null]);
    battle.signal(id, { type: "YIELD" });
    battle.tick(20);
    expect(givers).toContain(owner);
  });

  it("outranks the squad's other behaviours, and hands control to one that waits for it", () => {
    const second = { name: "second", input: { to: at(40, 0) } };
    const { battle, signal } = owned({}, { behaviour: ["patrol", "listener", "usurper", second] });
    const patrolling = battle.squad("a").order;
    signal("SEIZE");
    expect(battle.squad("a")).toMatchObject({ controlledBy: "usurper", order: FLIGHT });
    expect(battle.explain(battle.squad("a").members[0])).toMatch(/"second".*waits its turn/);
    battle.removeBehaviour("a", "usurper");
    expect(battle.squad("a")).toMatchObject({ controlledBy: "second", order: move(40, 0) });
    battle.removeBehaviour("a", "second");
    expect(battle.squad("a").order).toEqual(patrolling);
    const { heard } = battle.actor("behaviour", "a", "listener").getSnapshot().context;
    expect(heard.filter((type) => type.startsWith("behaviour."))).toEqual([
      "behaviour.started",
      "behaviour.outranked",
      "behaviour.resumed",
    ]);
  });

  it.each([{}, { delay: 5 }])("turns away an order that another has just given: %j", (spec) => {
    const hasty = answering({ SEIZE: { actions: command(move(9, 9)) } });
    const { battle, signal, of } = owned(
      { registry: { behaviours: { hasty, usurper } } },
      { behaviour: ["hasty", "usurper"], ...spec },
    );
    signal("SEIZE");
    expect(of("order.ended")).toMatchObject([{ outcome: "replaced" }]);
    battle.tick(10);
    expect(battle.squad("a")).toMatchObject({ order: FLIGHT, queue: [] });
  });

  it.each([
    ["fails", { actions: () => [].at(0).length }],
    ["is final", ".gone"],
  ])("lets go when it %s", (_, END) => {
    const tyrant = createMachine({
      entry: emit({ type: "takeControl" }),
      initial: "ruling",
      on: { END },
      states: { ruling: {}, gone: { type: "final" } },
    });
    const { battle, signal } = owned({ registry: { behaviours: { tyrant } } }, { behaviour: "tyrant" });
    expect(battle.order("ann", move(5, 5)).ok).toBe(false);
    signal("END");
    ok(battle.order("ann", move(5, 5)));
  });
});
