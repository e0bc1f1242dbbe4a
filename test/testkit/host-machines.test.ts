import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { createMachine } from "xstate";
import { checkBattles, invariants, Referee } from "../../testkit/index.ts";
import { brace, raid, request, usurper } from "../host-game/machines.ts";
import { at, move } from "../squads/company.ts";

const squad = { type: "createSquad", side: "attacker", at: at(9, 9), size: 2 };

/** Starts with a squad on the march, gives each player one, moves units by hand, and ends at the first death. */
const arena = createMachine({
  initial: "playing",
  states: {
    playing: {
      entry: [
        request({ ...squad, id: "first" }),
        request({ type: "command", squad: "first", order: move(20, 20) }),
      ],
      on: {
        "peer.joined": {
          actions: request(({ event }) => ({
            ...squad,
            side: event.side,
            owner: event.peer,
            at: at(4 * event.battle.peers().length, 28),
          })),
        },
        "order.ended": { actions: request({ type: "setPosition", unit: "unit-1", at: at(30, 2) }) },
        "unit.died": "over",
      },
    },
    over: { type: "final" },
  },
});

function warnedBy(options) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  const report = checkBattles({ terrain: null, ...options });
  const printed = warn.mock.calls.flat();
  warn.mockRestore();
  expect(printed).toEqual(report.unreached.map((sentence) => `[Musterline] ${sentence}`));
  return report;
}

it("plays a host's mode and orders, and reaches all of their states", () => {
  const registry = { modes: { arena }, orders: { brace, raid }, behaviours: { usurper } };
  const { coverage, unreached } = warnedBy({ seeds: 40, registry, settings: { tickRate: 5 } });
  expect(coverage.slice(0, 4).map(({ chart }) => chart)).toEqual([
    "usurper",
    "order brace",
    "order raid",
    "mode arena",
  ]);
  expect(unreached).toEqual([]);
});

it("says which of a host's states it never reached, until it is told how to get there", () => {
  const validate = (value) => (value.word === "please" ? { value } : { issues: [{ message: "say please" }] });
  const vault = createMachine({
    initial: "shut",
    states: { shut: { on: { KEY: { guard: ({ event }) => event.code === 7, target: "open" } } }, open: {} },
  });
  const options = {
    seeds: 2,
    registry: {
      behaviours: { vault },
      orders: {
        ask: {
          behaviour: createMachine({ initial: "asking", states: { asking: {} } }),
          fields: { "~standard": { validate } },
        },
      },
    },
    settings: { mode: "open", tickRate: 5 },
    opening: [{ ...squad, behaviour: "vault" }],
    requests: ["signal", "command"],
  };
  expect(warnedBy(options).unreached).toEqual([
    expect.stringMatching(/^No battle reached the state "open" of "vault", so nothing was checked there/),
    expect.stringMatching(/"asking" of "order ask".*It never started.*`inputs`/),
  ]);
  const told = {
    inputs: { ask: fc.constant({ word: "please" }) },
    signals: fc.constant({ type: "KEY", code: 7 }),
  };
  expect(warnedBy({ ...options, ...told }).unreached).toEqual([]);
});

it.each([
  ["as it starts", { entry: () => [].at(0).length }, /registry.modes.bad: it failed as it started/],
  [
    "later",
    { on: { "unit.spawned": { actions: () => [].at(0).length } } },
    /no-error-logged.*The mode "bad" failed/,
  ],
])("fails a mode that throws %s", (_, config, message) => {
  const error = vi.spyOn(console, "error").mockImplementation(() => undefined);
  const options = {
    seeds: 1,
    registry: { modes: { bad: createMachine(config) } },
    settings: { mode: "bad" },
    opening: [squad],
  };
  expect(() => checkBattles(options)).toThrow(message);
  error.mockRestore();
});

it.each([
  ["accepts an order", { type: "command", squad: "a", order: move(5, 5) }, "before", /accepted an order/],
  [
    "keeps an order",
    { type: "command", squad: "a", order: move(5, 5) },
    "squads",
    /keeps another's order to move/,
  ],
  [
    "is on a task",
    { type: "assignTask", task: { side: "attacker", goal: { type: "hold", at: at(0, 0) } } },
    "squads",
    /on the task/,
  ],
])("control-holds is broken where a squad under control %s", (_, given, when, message) => {
  const { watch } = invariants.find(({ name }) => name === "control-holds");
  const check = watch();
  const claiming = (squads) =>
    new Map([...squads].map(([id, view]) => [id, { ...view, controlledBy: "morale" }]));
  const lying = (now) =>
    now.cause.request === given &&
    check(
      when === "before"
        ? { ...now, before: { squads: claiming(now.before.squads) } }
        : { ...now, squads: claiming(now.squads) },
    );
  const referee = new Referee({}, [{ name: "lying", check: lying }]);
  referee.request({ ...squad, id: "a" });
  expect(() => referee.request(given)).toThrow(message);
});
