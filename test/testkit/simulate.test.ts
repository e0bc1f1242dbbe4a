import { beforeAll, describe, expect, it, vi } from "vitest";
import { emit, setup } from "xstate";
import { advance, endingOf, playSteps, readScenario } from "../../formats/scenario/index.ts";
import { createBattle, gridTerrain } from "../../index.ts";
import { requestSchema } from "../../model/requests.ts";
import { ChartCoverage, checkBattles, playTrial, simulate, Simulator } from "../../testkit/index.ts";
import { scenarioOf } from "../../testkit/scenario.ts";
import faultyRegistry from "../../testkit/faulty-registry.ts";

const noWedges = {
  name: "no-wedges",
  check: ({ squads }) => [...squads.values()].some(({ shape }) => shape === "wedge") && "a wedge has formed",
};

function run(text, registry) {
  const scenario = readScenario(text);
  const battle = createBattle({
    ...scenario.settings,
    registry,
    terrain: scenario.map && gridTerrain(scenario.map.rows),
  });
  // With no listener, the errors of the faulty registry would be printed.
  battle.on("log", () => undefined);
  const surprises = playSteps(scenario, battle);
  while (!endingOf(scenario, battle)) surprises.push(...advance(scenario, battle));
  expect(surprises).toEqual([]);
  return battle;
}

describe("a slice of seeds, with no violation,", () => {
  const [churned, errors] = [new Set(), new Set()];
  let report, printed;
  beforeAll(() => {
    const churn = {
      name: "churn",
      watch() {
        const left = new Set();
        return ({ battle: { settings }, cause: { type, request, result }, events, before }) => {
          const mode = settings.mode + (settings.captain.aiCaptains ? " with AI" : "");
          if (before.state !== "fighting") return;
          if (result?.ok && request.type === "join" && left.has(request.peer)) churned.add(`${mode}: rejoin`);
          if (result?.ok && request.type === "changeSide") churned.add(`${mode}: change of side`);
          for (const { peer } of events.filter((event) => event.type === "peer.left")) {
            left.add(peer);
            churned.add(`${mode}: ${type === "tick" ? "end of grace" : "leave"}`);
          }
        };
      },
    };
    const note = {
      name: "note",
      check: ({ events }) => events.forEach(({ level, message }) => level === "error" && errors.add(message)),
    };
    const spy = vi.spyOn(console, "error");
    report = checkBattles({ seeds: 300, invariants: [churn, note] });
    printed = [...spy.mock.calls];
    spy.mockRestore();
  });

  it("reaches every state and transition of every chart", () => {
    const all = new ChartCoverage();
    all.merge(report.coverage);
    // Behaviours are seldom blocked and then left alone, except on ground that is cut into pens.
    const terrain = gridTerrain(
      Array.from({ length: 32 }, (_, y) => (y % 8 ? "#......." : "########").repeat(4)),
    );
    const settings = { mode: "open", tickRate: 5, combat: "external" };
    all.merge(checkBattles({ seeds: 60, terrain, settings, requests: ["setBehaviour"] }).coverage);
    const opening = [
      { type: "createSquad", side: "attacker", at: { x: 13, y: 12 }, size: 1, behaviour: "skirmish" },
      { type: "createSquad", side: "defender", at: { x: 10, y: 12 }, size: 1 },
    ];
    all.merge(checkBattles({ seeds: 3, terrain, settings, opening, requests: ["recruit"] }).coverage);
    // Seldom met by chance: a squad on a task is delegated, and a skirmisher's enemy goes, or stays while it is cornered.
    const [skirmisher, enemy] = opening;
    const task = { side: "attacker", goal: { type: "hold", at: { x: 11, y: 11 } } };
    for (const [requests, ticks] of [
      [
        [
          { ...enemy, side: "attacker" },
          { type: "assignTask", task },
          { type: "command", squad: "squad-1", order: { type: "delegate", on: true } },
        ],
        1,
      ],
      [
        [
          { ...skirmisher, behaviour: { name: "skirmish", input: { near: 1, far: 5 } } },
          enemy,
          { type: "disband", squad: "squad-2" },
        ],
        3,
      ],
      [[{ ...skirmisher, behaviour: { name: "skirmish", input: { near: 4, far: 12 } } }, enemy], 50],
    ]) {
      const steps = requests.flatMap((request) => [{ request }, { ticks }]);
      expect(playTrial({ settings, steps }, { terrain }, all).violation).toBeUndefined();
    }
    const coverage = all.report();
    expect(coverage.map(({ chart }) => chart)).toEqual(expect.arrayContaining(["battle", "squad", "patrol"]));
    expect(coverage.flatMap(({ states, transitions }) => [...states.missed, ...transitions.missed])).toEqual(
      [],
    );
  });

  it("has players come and go in every way, in every mode, with and without AI captains", () => {
    const wanted = ["open", "captain", "captain with AI", "enlisted"].flatMap((mode) =>
      ["rejoin", "change of side", "end of grace", "leave"].map((way) => `${mode}: ${way}`),
    );
    expect(wanted.filter((way) => !churned.has(way))).toEqual(["enlisted: change of side"]);
  });

  it("has host code of every kind throw or reject, which the battle logs and does not print", () => {
    const wanted = [
      /driver "faulty-async".* in acquire/,
      /driver "faulty-async".* in release/,
      /driver "faulty-async".* a promise/,
      /shape "faulty-async".* a promise/,
      /score.* a promise/,
      /in an async action/,
      /schema of the order "faulty-brace"/,
      /order "faulty-\w+" of squad/,
      /mode "faulty-hill" failed/,
      /handler of unit.died/,
      /subscriber to requests\$/,
      /subscriber to a combined stream/,
    ];
    expect(wanted.filter((pattern) => ![...errors].some((error) => pattern.test(error)))).toEqual([]);
    expect(printed).toEqual([]);
  });
});

it("plays every mode, kind of terrain and kind of movement, and has every type of request accepted", () => {
  const simulator = new Simulator();
  const seen = new Set();
  for (let seed = 1; seed <= 80; seed++) {
    const trial = simulator.trialOf(seed);
    const { battle, timeline } = playTrial(trial).referee;
    seen
      .add(battle.settings.mode)
      .add(battle.settings.movement)
      .add(trial.ground?.kind ?? "plain");
    for (const { request, result } of timeline) seen.add(result.ok ? request.type : result.reason);
  }
  const wanted = [
    "open",
    "captain",
    "enlisted",
    "faulty-hill",
    "builtin",
    "external",
    "plain",
    "grid",
    "heights",
    "host",
  ];
  const refusals = ["invalid", "unknown", "notOwner", "noAuthority", "wrongState", "sharedFormation"];
  const types = requestSchema.options.map((option) => option.shape.type.value);
  expect([...wanted, ...refusals, ...types].filter((word) => !seen.has(word))).toEqual([]);
});

describe("a failure", () => {
  it("is shrunk to the few requests that cause it, which a scenario plays again", () => {
    const { failure } = simulate({ invariants: [noWedges] });
    expect(failure).toMatchObject({
      invariant: "no-wedges",
      message: expect.stringContaining("a wedge has formed"),
    });
    expect(failure.trial.steps.length).toBeLessThanOrEqual(3);
    expect(run(failure.scenario).squads()).toContainEqual(expect.objectContaining({ shape: "wedge" }));
  });

  it("is thrown with its seed and scenario, and the seed alone finds it again", () => {
    const { failure } = simulate({ invariants: [noWedges] });
    expect(() => checkBattles({ invariants: [noWedges], seed: failure.seed, seeds: 1 })).toThrow(
      `Seed ${failure.seed} broke ${failure.message}\n\n${failure.scenario}`,
    );
  });

  it("may be an expectation that throws, which is kept as the cause", () => {
    const small = { name: "small", check: ({ units }) => expect(units.size).toBeLessThan(3) };
    expect(simulate({ invariants: [small] }).failure).toMatchObject({
      invariant: "small",
      cause: { name: "AssertionError" },
    });
  });

  it("is found in a behaviour that throws, with no invariant of the host's", () => {
    const touchy = setup({}).createMachine({
      on: { "unit.died": { actions: emit(({ event }) => event.nobody.home) } },
    });
    const { failure } = simulate({
      registry: { behaviours: { touchy } },
      requests: ["setBehaviour", "kill"],
    });
    expect(failure).toMatchObject({
      invariant: "no-error-logged",
      message: expect.stringContaining("touchy"),
    });
  });
});

it("writes any battle, with its malformed requests and its host's moves, as a scenario with the same hash", async () => {
  const simulator = new Simulator();
  for (let seed = 1; seed <= 30; seed++) {
    const trial = simulator.trialOf(seed);
    if (trial.ground) trial.ground.kind = "grid";
    const played = playTrial(trial);
    const copy = run(scenarioOf(trial, played, {}), faultyRegistry);
    // Its rejections are real, and would be printed if they came after the stop.
    await Promise.resolve();
    copy.stop();
    expect(copy.hash(), `seed ${seed}`).toBe(played.referee.battle.hash());
  }
});

it("keeps to the middle of the host's own terrain, and makes a registry for each battle", () => {
  const terrain = gridTerrain(Array(40).fill(".".repeat(40)), { origin: { x: 500, y: -300 } });
  const made = [];
  const registry = () => made[made.push({}) - 1];
  let spawned = 0;
  const count = {
    name: "count",
    check: ({ events }) => void (spawned += events.filter((it) => it.type === "unit.spawned").length),
  };
  checkBattles({ terrain, registry, seeds: 5, settings: { mode: "open" }, invariants: [count] });
  expect(spawned).toBeGreaterThan(10);
  expect(made.length).toBeGreaterThan(5);
});

it.each([
  [{ seed: 1.5 }, /seed/],
  [{ invariant: [] }, /"invariants"/],
  [{ invariants: [() => true] }, /name, check/],
  [{ requests: ["kil"] }, /"kill"/],
  [{ settings: { tickrate: 5 } }, /"tickRate"/],
  [{ registry: { drivers: { idle: {} } } }, /idle/],
  [{ opening: [{ type: "kill", unit: "nobody" }] }, /opening: kill was refused/],
])("names the fault in the options %j", (options, message) => {
  expect(() => simulate(options)).toThrow(message);
});
