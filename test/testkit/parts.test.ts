import fc from "fast-check";
import { expect, it } from "vitest";
import { createActor, createMachine } from "xstate";
import * as z from "zod";
import { createBattle } from "../../index.ts";
import { formationMachine, peerMachine } from "../../machines/index.ts";
import { schemasWith } from "../../model/host-orders.ts";
import { requestSchema } from "../../model/requests.ts";
import { headcount, list, point } from "../../model/values.ts";
import { fromSchema } from "../../testkit/from-schema.ts";
import {
  aim,
  anyRequest,
  battleCommands,
  ChartCoverage,
  chartPaths,
  describeCoverage,
  malformed,
  Referee,
  requestArbitraries,
} from "../../testkit/index.ts";
import faultyRegistry from "../../testkit/faulty-registry.ts";

it.each(["open", "captain", "enlisted"])(
  "generates well-formed requests of every type in %s mode",
  (mode) => {
    const referee = new Referee({ mode });
    // The fields of one order are wrong on purpose, so only the names are known here.
    const anyFields = { fields: z.unknown() };
    const { request: schema } = schemasWith(
      new Map(Object.keys(faultyRegistry.orders).map((name) => [name, anyFields])),
    );
    for (const [type, arbitrary] of Object.entries(requestArbitraries({ mode, registry: faultyRegistry }))) {
      for (const request of fc.sample(arbitrary, { seed: 1, numRuns: 30 }))
        expect(schema.parse(aim(request, referee)).type).toBe(type);
    }
  },
);

it("makes values for an order's fields from their schemas", () => {
  const schema = z.strictObject({
    by: list(point.describe("Where."), 4, 1),
    hand: z.enum(["left", "right"]).nullable(),
    share: z.number().gt(0).lt(1),
    metres: z.number().min(50).max(500),
    depth: z.number().max(-20),
    ranks: headcount.optional(),
    quietly: z.boolean().default(false),
  });
  const known = { bySchema: [[point, fc.constant({ x: 1, y: 2 })]], byField: {} };
  const values = fc.sample(fromSchema(schema, known), { seed: 1, numRuns: 100 });
  for (const value of values) expect(schema.parse(value).by[0]).toEqual({ x: 1, y: 2 });
  for (const field of Object.keys(schema.shape))
    expect(new Set(values.map((value) => JSON.stringify(value[field]))).size, field).toBeGreaterThan(2);
  expect(() => fromSchema(z.object({ when: z.date() }), known)).toThrow('"when" is a date');
});

it("spoils most of the requests that it makes malformed", () => {
  const requests = fc.sample(malformed(anyRequest()), { seed: 1, numRuns: 200 });
  expect(requests.filter((request) => !requestSchema.safeParse(request).success).length).toBeGreaterThan(150);
});

it("runs as fast-check commands, which shrink to the two that matter", () => {
  const { createSquad, kill, tick, restore } = battleCommands();
  const immortal = {
    name: "immortal",
    check: ({ events }) => events.some((it) => it.type === "unit.died") && "one died",
  };
  const property = fc.property(fc.commands([createSquad, kill, tick, restore]), (commands) =>
    fc.modelRun(() => ({ model: {}, real: new Referee({}, [immortal]) }), commands),
  );
  const { counterexample, errorInstance } = fc.check(property, { seed: 1 });
  expect(errorInstance).toMatchObject({ invariant: "immortal" });
  expect(String(counterexample)).toMatch(
    /^{"request":{"type":"createSquad".*},{"request":{"type":"kill","unit":"\?unit:0"}}/,
  );
});

it("tells the transitions that were taken from their siblings, and counts a state that was only passed through", () => {
  const door = createMachine({
    initial: "starting",
    states: {
      starting: { always: "shut" },
      shut: { on: { PUSH: [{ guard: ({ event }) => event.hard, target: "broken" }, { target: "open" }] } },
      open: {},
      broken: {},
    },
  });
  const coverage = new ChartCoverage({ door });
  createActor(door.provide({}), { inspect: coverage.inspect }).start().send({ type: "PUSH" });
  expect(describeCoverage(coverage.report()).split("\n")).toEqual([
    "door: 3 of 4 states, 2 of 3 transitions",
    "  not reached: broken",
    "  not reached: shut on PUSH [inline] -> broken",
  ]);
});

it("adds up the coverage of several runs", () => {
  const [lobby, fight] = ["captain", "open"].map((mode) => {
    const coverage = new ChartCoverage();
    createBattle({ mode, inspect: coverage.inspect });
    return coverage;
  });
  const reached = () => lobby.report().find(({ chart }) => chart === "battle").states.reached;
  expect(reached()).toEqual(["lobby"]);
  lobby.merge(fight.report());
  expect(reached()).toEqual(["lobby", "fighting"]);
});

it("finds paths that lead where they say, and between them reach every state", () => {
  const input = { id: "ann", side: "attacker", arrival: 1, troop: null, graceTicks: 9, takeoverTicks: 9 };
  const coverage = new ChartCoverage({ peer: peerMachine });
  for (const { state, events } of chartPaths(peerMachine, { input })) {
    const actor = createActor(peerMachine, { input, inspect: coverage.inspect }).start();
    for (const event of events) actor.send(event);
    expect(actor.getSnapshot().value).toEqual(state);
  }
  expect(coverage.report()[0].states.missed).toEqual([]);
});

it("finds paths through guards, given the events that they read", () => {
  const events = [null, "ann"].map((owner) => ({ type: "SQUAD_JOINED", owner }));
  const paths = chartPaths(formationMachine, { input: { id: "a:0", side: "a", index: 0 }, events });
  expect(paths.find(({ state }) => state.mustered === "shared").events).toHaveLength(2);
});
