import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assign, createMachine, emit, enqueueActions } from "xstate";
import { readScenario } from "../../formats/scenario/index.ts";
import { createBattle, LIMITS, restoreBattle } from "../../index.ts";
import { expectRestores, ok, tickUntil } from "../battles.ts";
import { at, company, ledgerDriver, move } from "../squads/company.ts";
import { answering, brace, listener, request } from "./machines.ts";
import { expectReplays } from "./replays.ts";

const squadFor = ({ id, side }) => ({
  type: "createSquad",
  id,
  side,
  owner: id,
  size: 2,
  at: at(side === "blue" ? -9 : 9, 0),
  members: [{ peer: id }, {}],
});

/** Each player has a squad, which returns a second after it is lost. The first side to lose two has lost. */
const duel = createMachine({
  context: { lost: [] },
  initial: "playing",
  states: {
    playing: {
      on: {
        "peer.joined": { actions: request(({ event }) => squadFor(event.battle.peer(event.peer))) },
        "squad.disbanded": [
          { guard: ({ context, event }) => context.lost.includes(event.squad), target: "over" },
          {
            actions: [
              assign({ lost: ({ context, event }) => [...context.lost, event.squad] }),
              emit({ type: "deadline", event: "RESPAWN", seconds: 1 }),
            ],
          },
        ],
        RESPAWN: {
          actions: enqueueActions(({ enqueue, event: { battle } }) => {
            for (const peer of battle.peers())
              if (peer.squads.length === 0) enqueue.emit({ type: "request", request: squadFor(peer) });
          }),
        },
      },
    },
    over: {
      type: "final",
      output: ({ event }) => ({ winner: event.last.side === "blue" ? "red" : "blue", at: event.tick }),
    },
  },
});

function playing(machine, more = {}) {
  const registry = { modes: { mine: machine }, ...more };
  return { ...company({ mode: "mine", registry, tickRate: 10 }), registry };
}
const wipeOut = (battle, squad) => battle.squad(squad)?.members.forEach((unit) => battle.kill(unit));
const joinBoth = (battle) => [
  ok(battle.join({ peer: "ann", side: "blue" })),
  ok(battle.join({ peer: "bo", side: "red" })),
];

describe("a host's mode", () => {
  it("gives players squads, brings them back, and ends the battle with its output", () => {
    const { battle, of, registry } = playing(duel);
    joinBoth(battle);
    expect(battle.peer("ann")).toMatchObject({ state: "commanding", squads: ["ann"] });
    wipeOut(battle, "ann");
    expect(battle.explain(battle.peer("bo").unit)).toMatch(
      /Mode: "mine" is in the state "playing"; it waits for the deadline "RESPAWN" at tick 10/,
    );
    expect([battle.state, battle.mode().status]).toEqual(["fighting", "running"]);
    expect(tickUntil(battle, () => battle.squad("ann"), 2)).toBe(1);
    ok(battle.order("ann", move(0, 0)));
    wipeOut(battle, "ann");
    const outcome = { winner: "red", result: { winner: "red", at: 10 } };
    battle.tick(20);
    expect(of("mode.ended")).toEqual([{ type: "mode.ended", tick: 10, ...outcome }]);
    for (const each of [battle, restoreBattle(battle.snapshot(), { registry })]) {
      expect([each.state, each.mode()]).toEqual(["ended", { name: "mine", status: "ended", ...outcome }]);
      expect([each.actor("mode").getSnapshot().value, each.hash()]).toEqual(["over", battle.hash()]);
    }
    expect(createBattle().mode()).toBeUndefined();
  });

  it("hears that it has started, and then every event but the log's and refusals, in order", () => {
    const { battle, events, squad } = playing(listener);
    joinBoth(battle);
    squad("a");
    battle.order("ann", { type: "dance" });
    battle.changeSide("ann", "red");
    battle.command({ squad: "a" }, move(0, 1));
    battle.tick(30);
    wipeOut(battle, "a");
    const types = events.map(({ type }) => type).filter((type) => type !== "log" && type !== "order.refused");
    expect(types).toEqual(expect.arrayContaining(["peer.changedSide", "squad.arrived", "unit.died"]));
    expect(battle.actor("mode").getSnapshot().context.heard).toEqual(["mode.started", ...types]);
  });

  it("finds the battle at rest: a lost squad's id is free, and each request is done before the next", () => {
    const create = request({ type: "createSquad", id: "a", side: "blue", size: 2, at: at(0, 0) });
    const order = request({ type: "command", formation: "blue:0", order: { type: "brace", seconds: 1 } });
    const { battle } = playing(
      answering({ "mode.started": { actions: create }, "squad.disbanded": { actions: [create, order] } }),
      { orders: { brace } },
    );
    battle.disband("a");
    expect([battle.squad("a").order.type, battle.accepted]).toEqual(["brace", 1]);
  });

  it("is told of a refusal if it listens, which is otherwise a warning", () => {
    const entry = request({ type: "disband", squad: "nobody" });
    const deaf = playing(answering({ "peer.joined": { actions: entry } }));
    joinBoth(deaf.battle);
    expect(deaf.of("log")[0]).toMatchObject({
      level: "warning",
      message: 'The mode "mine" was refused "disband": there is no squad "nobody"',
    });
    const { battle } = playing(
      answering({ "request.refused": { actions: assign({ why: ({ event }) => event.reason }) } }, { entry }),
    );
    expect(battle.actor("mode").getSnapshot().context.why).toBe("unknown");
  });

  it("makes its last requests, and may end at once or with no output", () => {
    const entry = request({ type: "setRelation", a: "blue", b: "red", relation: "ally" });
    const { battle } = playing(
      createMachine({ initial: "over", states: { over: { type: "final", entry } } }),
    );
    expect([battle.state, battle.relation("blue", "red"), battle.mode().result]).toEqual([
      "ended",
      "ally",
      null,
    ]);
  });

  it("is restored and replayed exactly, with none of its requests made twice", () => {
    const step = fc.oneof(fc.constantFrom("ann", "bo"), fc.integer({ min: 1, max: 12 }));
    fc.assert(
      fc.property(fc.array(step, { minLength: 3, maxLength: 8 }), (steps) => {
        const { battle, registry, errors } = playing(duel);
        expectReplays(battle, { registry }, () => {
          joinBoth(battle);
          for (const each of steps)
            if (typeof each === "string") wipeOut(battle, each);
            else expectRestores(battle, each, { registry });
        });
        expect(errors()).toEqual([]);
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  it("reads the same positions in a replay as it did with a driver", () => {
    const look = emit({ type: "deadline", event: "LOOK", ticks: 1 });
    const note = assign({ y: ({ event }) => event.battle.units()[0]?.position.y });
    const { battle, registry, squad, command } = playing(
      answering({ LOOK: { actions: [note, look] } }, { entry: look }),
      { drivers: { walk: ledgerDriver().driver } },
    );
    expectReplays(battle, { registry }, () => {
      squad("a", { driver: "walk" });
      command("a", move(0, 20));
      battle.tick(20);
    });
    expect(battle.actor("mode").getSnapshot().context.y).toBeGreaterThan(1);
  });
});

describe("a faulty mode", () => {
  it.each([
    [
      { mode: "dual", registry: { modes: { duel } } },
      /^config.mode: "dual" is not known; did you mean "duel"/,
    ],
    [{ mode: "duel" }, /^config.mode: "duel" is not known; use one of "open"/],
    [
      { registry: { modes: { captain: duel } } },
      /^registry.modes.captain: "captain" is a built-in mode; choose another name/,
    ],
    [{ registry: { modes: { duel: {} } } }, /^registry.modes.duel: must be an XState 5 machine/],
    [
      { registry: { modes: { duel: createMachine({ after: { 5: {} } }) } } },
      /^registry.modes.duel: .*`after`.*deadline/,
    ],
    [
      { registry: { modes: { duel: answering({ A: { guard: async () => true } }) } } },
      /^registry.modes.duel: .*async/,
    ],
  ])("is refused at createBattle (%#)", (config, message) => {
    expect(() => createBattle(config)).toThrow(message);
  });

  const misspelt = request({ type: "createSquad", side: "red", size: 1, at: at(0, 0), troop: "cavlry" });
  it.each([
    [
      answering({ "mode.started": { actions: misspelt } }),
      /"createSquad" was refused.*did you mean "cavalry"/,
    ],
    [createMachine({ entry: misspelt }), /"createSquad" was refused.*"request.refused"/],
    [answering({ "mode.started": { actions: request({ type: "disband" }) } }), /emit.request.squad/],
    [createMachine({ context: () => JSON.parse("{") }), /JSON/],
  ])("that fails as it starts is refused at createBattle (%#)", (mine, message) => {
    const create = () => createBattle({ mode: "mine", registry: { modes: { mine } } });
    expect(create).toThrow(/^registry.modes.mine: it failed as it started/);
    expect(create).toThrow(message);
  });

  it("may handle a refusal at its start", () => {
    const mine = createMachine({ entry: misspelt, on: { "request.refused": { actions: spawn } } });
    expect(createBattle({ mode: "mine", registry: { modes: { mine } } }).squads()).toHaveLength(1);
    const heedless = createMachine({ entry: misspelt, on: { "request.refused": {} } });
    expect(createBattle({ mode: "heedless", registry: { modes: { heedless } } }).mode().status).toBe(
      "running",
    );
  });

  it("is refused for a misspelt initial at any depth, as is a behaviour or an order", () => {
    const inner = { initial: "redy", states: { ready: {} } };
    for (const config of [inner, { initial: "a", states: { a: {}, b: inner } }]) {
      const a = createMachine(config);
      for (const registry of [{ modes: { a } }, { behaviours: { a } }, { orders: { a: { behaviour: a } } }])
        expect(() => createBattle({ registry })).toThrow(
          /^registry.\w+.a.*`initial` "redy".*did you mean "ready"/,
        );
    }
  });

  it("is named where a snapshot or a scenario lacks it", () => {
    expect(() => restoreBattle(playing(duel).battle.snapshot())).toThrow(/needs the registry.*"mine"/);
    expect(readScenario("settings: { mode: duel }").settings.mode).toBe("duel");
    expect(() => readScenario("settings: { mode: duel }", {})).toThrow(
      /^Line 1: settings.mode: "duel" is not known/,
    );
    expect(() => readScenario("settings: { mode: captian }")).toThrow(/did you mean "captain"/);
  });

  const refused = request({ type: "disband", squad: "nobody" });
  const spawn = request({ type: "createSquad", side: "red", size: 1, at: at(50, 50) });
  const flood = enqueueActions(({ enqueue }) => {
    for (let n = 0; n <= LIMITS.modeRequests; n++)
      enqueue.emit({ type: "request", request: { type: "start" } });
  });
  it.each([
    ["throws", { actions: () => [].at(0).length }, {}, /undefined/],
    ["loops", ".spin", {}, /1000/],
    [
      "answers its own requests for ever",
      { actions: spawn },
      { "unit.spawned": { actions: spawn } },
      /100 times in a row/,
    ],
    [
      "repeats a refused request for ever",
      { actions: refused },
      { "request.refused": { actions: refused } },
      /100 times in a row/,
    ],
    ["makes too many requests", { actions: flood }, {}, /10000 requests/],
    ["makes a malformed request", { actions: request({ type: "disband" }) }, {}, /emit.request.squad/],
    [
      "emits a behaviour's effect",
      { actions: emit({ type: "takeControl" }) },
      {},
      /"takeControl" is not known/,
    ],
    [
      "keeps the queries",
      { actions: assign({ last: ({ event }) => event }) },
      {},
      /context.last.battle.\w+ cannot be saved/,
    ],
    ["gives a promise", { guard: () => Promise.reject(new Error("late")), target: ".over" }, {}, /promise/],
    ["ends with nonsense", ".over", {}, /output: must be plain data/],
  ])("that %s stops alone, and the battle goes on", (_, onJoin, on, cause) => {
    const states = {
      idle: {},
      spin: { always: { target: "spin", reenter: true, actions: assign({}) } },
      over: { type: "final", output: () => new Map() },
    };
    const { battle, errors, registry, squad, command } = playing(
      createMachine({ initial: "idle", on: { "peer.joined": onJoin, ...on }, states }),
    );
    squad("a");
    joinBoth(battle);
    expect(errors()).toEqual([expect.stringMatching(/^The mode "mine" failed and was stopped: /)]);
    expect(errors()[0]).toMatch(cause);
    expect([battle.state, battle.mode().status]).toEqual(["fighting", "failed"]);
    expect(battle.explain("unit-1")).toMatch(/Mode: "mine" failed and was stopped at tick 0/);
    command("a", move(0, 5));
    expectRestores(battle, 2, { registry });
  });

  it("cannot call the battle, and an async action's rejection is only logged", async () => {
    const results = [];
    const actions = [() => results.push(scene.battle.start()), async () => [].at(0).length];
    const scene = playing(answering({ "peer.joined": { actions } }));
    scene.battle.join({ peer: "ann", side: "blue" });
    await new Promise((resolve) => setTimeout(resolve));
    expect(results).toMatchObject([{ reason: "wrongState" }]);
    expect([scene.battle.mode().status, scene.errors()]).toEqual([
      "running",
      [expect.stringMatching(/The mode "mine" threw in an async action/)],
    ]);
  });
});
