import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { statesIn } from "../../formats/charts/describe.ts";
import { activeStates, describeChart, matchingTransitions } from "../../formats/charts/index.ts";
import { formationMachine, squadMachine } from "../../machines/index.ts";
import { sentryMachine } from "./sentry.ts";

const chart = describeChart(sentryMachine);
const state = (id) => statesIn(chart.root).find((each) => each.id === id);
const idOf = (node) => ["root", ...node.path].join(".");

describe("a chart's description", () => {
  test("is plain JSON", () => {
    expect(JSON.parse(JSON.stringify(chart))).toStrictEqual(chart);
  });

  test("describes each kind of state", () => {
    expect(state("root.asleep")).toMatchObject({ type: "atomic", initial: true });
    expect(state("root.onDuty")).toMatchObject({ type: "parallel", initial: false });
    expect(state("root.onDuty.before")).toMatchObject({ type: "history", history: "deep" });
    expect(state("root.dismissed").type).toBe("final");
  });

  test.each([
    ["root", { trigger: "PING", targets: [], actions: ["answer"] }],
    ["root.asleep", { trigger: "WAKE", guard: "no and not (no or yes)" }],
    ["root.checking", { trigger: "always", guard: "no", targets: ["root.asleep"] }],
    ["root.paused", { trigger: "done", automatic: true }],
    ["root.onDuty.legs", { guard: "yes(walk)" }],
    ["root.onDuty.legs.running", { trigger: "after 500" }],
    ["root.onDuty.eyes.alert", { guard: "in #sentry.onDuty" }],
  ])("names a transition of %s as its author would", (id, transition) => {
    expect(state(id).transitions).toContainEqual(expect.objectContaining(transition));
  });

  test("keeps apart states whose keys hold dots or are names of Object's own", () => {
    const states = { a: { initial: "b", states: { b: {} } }, "a.b": {}, constructor: {} };
    const odd = describeChart(createMachine({ initial: "a", states }));
    expect(new Set(statesIn(odd.root).map(({ id }) => id)).size).toBe(5);
    expect(activeStates(odd, { a: "b" })).toEqual(["root", "root.a", "root.a.b"]);
  });
});

describe("following a running machine", () => {
  test("the active states and the matching transitions are those that XState reports", () => {
    const types = [
      "WAKE",
      "ALARM",
      "GO",
      "STAMP",
      "noise.loud",
      "TRIP",
      "PING",
      "PAUSE",
      "RESUME",
      "YAWN",
      "DISMISS",
    ];
    const property = fc.property(fc.array(fc.constantFrom(...types), { minLength: 12 }), (events) => {
      let taken = [];
      const inspect = (seen) => seen.type === "@xstate.microstep" && taken.push(...seen._transitions);
      const actor = createActor(sentryMachine, { inspect }).start();
      for (const event of events) {
        const { value: from, status } = actor.getSnapshot();
        if (status === "done") break;
        taken = [];
        actor.send({ type: event });
        const { value: to, _nodes } = actor.getSnapshot();
        expect(activeStates(chart, to).sort()).toEqual(_nodes.map(idOf).sort());
        const matched = matchingTransitions(chart, { from, to, event }).map((id) => {
          const { source, targets } = state(id.split(":")[0]).transitions.find((each) => each.id === id);
          return `${source} to ${targets}`;
        });
        const real = taken.map(({ source, target = [] }) => `${idOf(source)} to ${target.map(idOf)}`);
        // Whether the root heard it too hangs on a guard, which the states alone cannot tell.
        if (event === "PING" && from.onDuty?.eyes === "alert") real.push("root to ");
        expect(matched.sort()).toEqual(real.sort());
      }
      actor.stop();
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("a step that passes through a first state shows the way in and the way on", () => {
    const step = { from: "empty", to: { mustered: "commanded" }, event: "SQUAD_JOINED" };
    expect(matchingTransitions(describeChart(formationMachine), step)).toEqual([
      "root.empty:SQUAD_JOINED:0",
      expect.stringMatching(/^root\.mustered\.counting::/),
    ]);
  });

  test("a new order shows the way through holding to that order alone", () => {
    const serving = (order) => ({
      serving: { slots: "active", order: { underWay: order }, stayBacks: "none" },
    });
    const step = { from: serving("moving"), to: serving("charging"), event: "ORDER" };
    expect(matchingTransitions(describeChart(squadMachine), step)).toEqual([
      "root.serving.order:ORDER:2",
      expect.stringMatching(/^root\.serving\.order\.holding::/),
    ]);
  });
});
