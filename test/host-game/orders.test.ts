import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createMachine, emit } from "xstate";
import * as z from "zod";
import { playSteps, readScenario } from "../../formats/scenario/index.ts";
import { createBattle, LIMITS, restoreBattle } from "../../index.ts";
import { expectRestores, gap, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "../squads/company.ts";
import { answering, brace, command, raid } from "./machines.ts";
import { expectReplays } from "./replays.ts";

const registry = { orders: { brace, raid } };
const BRACE = { type: "brace", seconds: 2 };

function owned(more = registry, spec = {}) {
  const scene = company({ registry: more, tickRate: 10 });
  ok(scene.battle.join({ peer: "ann", side: "blue" }));
  scene.squad("a", { owner: "ann", ...spec });
  const endOf = (id) =>
    scene
      .of("order.ended")
      .filter(({ order }) => order === id)
      .map(({ outcome, tick }) => [outcome, tick]);
  return { ...scene, endOf };
}

describe("a host's order", () => {
  it("halts the squad, and runs its machine with its fields until that is final", () => {
    const { battle, command, endOf } = owned();
    const march = command("a", move(0, 50));
    battle.tick(5);
    const { order } = ok(battle.order("ann", BRACE));
    battle.tick(19);
    expect(battle.squad("a")).toMatchObject({ order: BRACE, shape: "square", path: [] });
    expect(battle.units()[0].intent.tags).toEqual(["braced"]);
    expect(battle.actor("order", "a").getSnapshot().value).toBe("braced");
    expect(battle.explain("unit-1")).toMatch(
      /its order is "brace", from "ann"[^]*Order: "brace" is in the state "braced"/,
    );
    battle.tick();
    expect([endOf(march), endOf(order)]).toEqual([[["replaced", 5]], [["done", 25]]]);
    expect([battle.squad("a").order, battle.units()[0].intent.tags, battle.actor("order", "a")]).toEqual([
      null,
      undefined,
      undefined,
    ]);
  });

  it("passes the checks of schema, ownership and rate", () => {
    const { battle, squad } = owned({ orders: { brace, salute: { behaviour: answering({}) } } });
    squad("b", { at: at(20, 0) });
    const order = (given) => () => battle.order("ann", given);
    expectRefused(battle, "invalid", order({ type: "brace", seconds: 99 }), /^order.seconds: /);
    expectRefused(battle, "invalid", order({ ...BRACE, queue: 1 }), /^order.queue: /);
    expectRefused(battle, "invalid", order({ type: "barce" }), /"barce" is not known; .*"brace"/);
    expectRefused(battle, "invalid", order({ type: "salute", whom: 1 }), /unknown field "whom"/);
    expectRefused(battle, "invalid", order({ ...BRACE, seconds: () => 1 }), /plain data/);
    expectRefused(battle, "overLimit", order({ ...BRACE, x: "x".repeat(LIMITS.dataCharacters) }));
    expectRefused(battle, "notOwner", order({ ...BRACE, squads: ["b"] }));
    expect(Array.from({ length: 20 }, order(BRACE)).at(-1).reason).toBe("rateLimited");
    expect(battle.hostOrders()).toEqual([
      { name: "brace", needsFields: true },
      { name: "salute", needsFields: false },
    ]);
  });

  it("waits its turn in the queue, and keeps what is queued behind it waiting through its own marches", () => {
    const { battle, command, of } = owned();
    const orders = [
      move(0, 5),
      { type: "raid", to: at(8, 5), queue: true },
      { ...BRACE, queue: true },
      move(0, 0, { queue: true }),
    ];
    const ids = orders.map((order) => command("a", order));
    tickUntil(battle, () => battle.squad("a").order.type === "raid", 20);
    expect(battle.squad("a").queue).toEqual(orders.slice(2));
    expectRestores(battle, 10, { registry });
    const stops = [];
    battle.on("squad.arrived", () => stops.push(Math.round(battle.squad("a").centre.x)));
    tickUntil(battle, () => battle.squad("a").order === null, 90);
    expect(stops).toEqual([8, 0, 0]);
    expect(of("order.ended").filter(({ order }) => ids.includes(order))).toMatchObject(
      ids.map((order) => ({ order, outcome: "done" })),
    );
  });

  it.each([{ type: "stop" }, move(-5, 0), BRACE, { type: "delegate", on: true }])(
    "is replaced, with its marches, by %j",
    (next) => {
      const { battle, command, endOf } = owned();
      const id = command("a", { type: "raid", to: at(30, 0) });
      command("a", { type: "fire", allowed: false });
      expect(command("a", { type: "raid", to: at(30, 0) })).toBe(id);
      battle.tick(3);
      command("a", next);
      battle.tick(100);
      expect(endOf(id)).toEqual([["replaced", 3]]);
      expect(battle.squad("a")).toMatchObject({ order: null, queue: [] });
      expect(battle.squad("a").centre.x).toBeLessThan(2);
    },
  );

  it("outranks a behaviour, which resumes even if the order has stopped the squad", () => {
    const halt = {
      behaviour: createMachine({
        initial: "over",
        states: { over: { type: "final", entry: command({ type: "stop" }) } },
      }),
    };
    const scene = owned({ orders: { brace, halt } }, { behaviour: "patrol" });
    const patrolling = scene.battle.squad("a").order;
    scene.command("a", BRACE);
    scene.battle.tick(19);
    expect(scene.battle.squad("a").order).toEqual(BRACE);
    scene.command("a", { type: "halt" });
    expect(scene.battle.squad("a").order).toEqual(patrolling);
  });

  it("is given by a behaviour, taken up again after an interruption, and ends with that behaviour", () => {
    const wary = answering({ "behaviour.started": { actions: command({ type: "raid", to: at(30, 0) }) } });
    const { battle, command: give } = owned({ ...registry, behaviours: { wary } }, { behaviour: "wary" });
    give("a", move(0, 2));
    tickUntil(battle, () => battle.squad("a").order.type === "raid", 20);
    battle.tick(3);
    battle.removeBehaviour("a", "wary");
    expect(battle.squad("a")).toMatchObject({ order: null, queue: [], path: [] });
  });

  it("may take control, and hears signals", () => {
    const behaviour = createMachine({
      initial: "locked",
      states: { locked: { entry: emit({ type: "takeControl" }), on: { OPEN: "open" } }, open: {} },
    });
    const { battle, command } = owned({ orders: { lock: { behaviour } } }, { behaviour: "patrol" });
    command("a", { type: "lock" });
    expectRefused(battle, "wrongState", () => battle.order("ann", { type: "stop" }), /"lock" has control/);
    battle.signal("a", { type: "OPEN" });
    expect(battle.squad("a").order).toEqual({ type: "lock" });
    ok(battle.order("ann", { type: "stop" }));
  });

  it("is previewed by the orders that it begins with, and none of its own actions is run", () => {
    let runs = 0;
    const behaviour = answering({}, { entry: () => runs++ });
    const { battle, command } = owned({ orders: { brace, raid, idle: { behaviour } } });
    command("a", move(0, 50));
    const hash = battle.hash();
    const preview = (order) => ok(battle.preview({ peer: "ann" }, order)).squads[0];
    expect(preview({ type: "raid", to: at(30, 0) })).toEqual(preview(move(30, 0)));
    expect(preview({ type: "idle" })).toEqual(preview({ type: "stop" }));
    const { slots } = preview(BRACE);
    expect([battle.hash(), runs]).toEqual([hash, 0]);
    command("a", BRACE);
    battle.tick(19);
    for (const { intent } of battle.units())
      expect(Math.min(...slots.map((slot) => gap(slot, intent.position)))).toBeLessThan(0.01);
  });

  it("is recorded as it was given, so that a schema may convert its fields", () => {
    const fields = z.object({ minutes: z.number() }).transform(({ minutes }) => ({ seconds: minutes * 60 }));
    const own = { orders: { brace: { ...brace, fields } } };
    const { battle, endOf } = owned(own);
    expectReplays(battle, { registry: own }, () => {
      const { order } = ok(battle.order("ann", { type: "brace", minutes: 0.05 }));
      battle.tick(40);
      expect(endOf(order)).toEqual([["done", 30]]);
    });
  });

  it("is not restored without its entry, even from the queue", () => {
    const { battle, command } = owned();
    command("a", move(0, 9));
    command("a", { ...BRACE, queue: true });
    expect(() => restoreBattle(battle.snapshot())).toThrow(/needs the registry.*no order "brace"/);
  });

  it("is a step of a scenario, and checked with its line where the registry is given", () => {
    const text = (order) => `timeline:\n  - request: { type: command, squad: a, order: ${order} }`;
    const { battle } = owned();
    expect(playSteps(readScenario(text("{ type: brace, seconds: 2 }")), battle)).toEqual([]);
    expect(battle.squad("a").order).toEqual(BRACE);
    expect(() => readScenario(text("{ type: brace }"), registry)).toThrow(/^Line 2: .*order.seconds/);
    expect(() => readScenario(text("{ type: brace }"), {})).toThrow(/"brace" is not known/);
    expect(() => readScenario(text("{ type: chrage }"))).toThrow(/did you mean "charge"/);
  });

  it("ends exactly once, and in its turn, whatever else the squad is told", () => {
    const order = fc.constantFrom(
      BRACE,
      { type: "raid", to: at(2, 0) },
      move(0, 2),
      { type: "stop" },
      { type: "shape", shape: "wedge" },
    );
    fc.assert(
      fc.property(
        fc.array(fc.tuple(order, fc.boolean(), fc.nat(12)), { minLength: 3, maxLength: 7 }),
        (steps) => {
          const { battle, command, endOf, errors } = owned();
          const given = steps.map(([order, queue, ticks]) => [
            command("a", { ...order, queue }),
            order,
            battle.tick(ticks),
          ]);
          tickUntil(battle, () => battle.squad("a").order === null, 200);
          for (const [id] of given) expect(endOf(id)).toHaveLength(1);
          const ends = given.filter(([, { type }]) => type !== "shape").map(([id]) => endOf(id)[0][1]);
          expect([ends, errors()]).toEqual([ends.toSorted((a, b) => a - b), []]);
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe("a faulty order", () => {
  const { behaviour } = brace;
  it.each([
    [{ move: { behaviour } }, /^registry.orders.move: "move" is a built-in order; choose another name/],
    [{ steer: { behaviour } }, /built-in order/],
    [{ brace: behaviour }, /^registry.orders.brace: is a bare machine; give \{ behaviour/],
    [{ brace: {} }, /^registry.orders.brace.behaviour: must be an XState 5 machine/],
    [{ brace: null }, /^registry.orders.brace: must be an object/],
    [{ brace: { behavior: behaviour } }, /did you mean "behaviour"/],
    [
      { brace: { behaviour, fields: { seconds: z.number() } } },
      /^registry.orders.brace.fields: must be a Standard Schema/,
    ],
    [
      { brace: { behaviour: createMachine({ after: { 5: {} } }) } },
      /^registry.orders.brace.behaviour: .*`after`/,
    ],
  ])("is refused at createBattle (%#)", (orders, message) => {
    expect(() => createBattle({ registry: { orders } })).toThrow(message);
  });

  it.each([
    ["throws", () => [].at(0).length],
    ["is async", async () => [].at(0).length],
    ["returns nothing", () => undefined],
    ["returns no value", () => ({})],
    ["lists no issue", () => ({ issues: [] })],
  ])("whose schema %s is refused, and logged once", (_, validate) => {
    const { battle, errors } = owned({
      orders: { brace: { behaviour, fields: { "~standard": { validate } } } },
    });
    for (let tries = 0; tries < 2; tries++)
      expectRefused(
        battle,
        "invalid",
        () => battle.order("ann", BRACE),
        /schema of the order "brace" has failed/,
      );
    expect(errors()).toEqual([expect.stringMatching(/The schema of the order "brace" failed: ./)]);
  });

  it.each([
    ["throws as it starts", { context: () => [].at(0).length }],
    [
      "throws on the march",
      { entry: command(move(0, 50)), on: { "behaviour.started": { actions: () => [].at(0).length } } },
    ],
    ["loops", { initial: "a", states: { a: { always: "b" }, b: { always: "a" } } }],
    [
      "gives orders for ever",
      { entry: command({ type: "charge" }), on: { "order.ended": { actions: command({ type: "charge" }) } } },
    ],
    ["gives itself", { entry: command({ type: "bad" }) }],
    ["emits nonsense", { entry: emit({ type: "request" }) }],
  ])("whose machine %s is dropped, and the next begins", (_, config) => {
    const { battle, command, endOf, errors } = owned({
      orders: { bad: { behaviour: createMachine(config) }, brace },
    });
    command("a", { type: "brace", seconds: 0 });
    const id = command("a", { type: "bad", queue: true });
    command("a", move(3, 0, { queue: true }));
    battle.tick();
    expect([endOf(id), errors()]).toEqual([
      [["dropped", 1]],
      [expect.stringMatching(/^The order "bad" of squad "a" failed/)],
    ]);
    expect(battle.squad("a")).toMatchObject({ order: move(3, 0), queue: [] });
    expect(battle.explain("unit-1")).toMatch(/Order: "bad" failed and was stopped at tick 1/);
  });
});

describe("a schema that no order could fit", () => {
  const withFields = (fields) => ({ orders: { form: { behaviour: brace.behaviour, fields } } });

  it.each([
    ...["type", "queue", "squads", "formation"].map((field) => [
      z.object({ [field]: z.string().optional() }),
      `the name "${field}" is reserved`,
    ]),
    [z.object({ queue: z.date() }), 'the name "queue" is reserved'],
    [z.object({ queue: z.int() }).transform(String), 'the name "queue" is reserved'],
    [z.string(), "must be the schema of an object"],
    [z.array(z.int()), "must be the schema of an object"],
  ])("is refused at createBattle (%#)", (fields, message) => {
    expect(() => createBattle({ registry: withFields(fields) })).toThrow(
      `registry.orders.form.fields: ${message}`,
    );
  });

  it("that shows no fields is told of the reserved name when the order is given", () => {
    const { validate } = z.object({ queue: z.boolean() })["~standard"];
    const { battle } = owned(withFields({ "~standard": { validate } }));
    expect(battle.order("ann", { type: "form", queue: true }).message).toContain('"queue" is reserved');
  });
});
