import { describe, expect, it } from "vitest";
import {
  assign,
  createMachine,
  emit,
  enqueueActions,
  fromPromise,
  raise,
  sendTo,
  setup,
  spawnChild,
} from "xstate";
import { createBattle, restoreBattle } from "../../index.ts";
import { expectRestores, membersOf, ok, tickUntil } from "../battles.ts";
import { at, company, expectRefused, move } from "./company.ts";

const order = (given) => emit({ type: "command", order: given });
const child = fromPromise(async () => 1);

function running(config, spec = {}) {
  const registry = { behaviours: { mine: createMachine(config) } };
  const made = company({ registry });
  made.squad("a", { behaviour: "mine", ...spec });
  return { ...made, registry, state: () => made.battle.actor("behaviour", "a")?.getSnapshot().value };
}

function listening(config = {}) {
  const heard = [];
  return { ...running({ on: { "*": { actions: ({ event }) => heard.push(event) } }, ...config }), heard };
}

describe("a behaviour", () => {
  it("hears its own squad's events, and no other's", () => {
    const { battle, squad, command, heard } = listening();
    squad("b", { at: at(20, 0) });
    command("b", move(20, 3));
    command("a", move(0, 3));
    battle.tick(200);
    ok(battle.kill("unit-5"));
    ok(battle.kill("unit-1"));
    expect(heard.map(({ type }) => type)).toEqual([
      ...["behaviour.started", "squad.activated", "behaviour.outranked", "squad.arrived", "order.ended"],
      ...["behaviour.resumed", "unit.died", "members.changed"],
    ]);
    expect(heard.at(-1)).toMatchObject({ tick: 200, left: ["unit-1"], view: { id: "a" } });
  });

  it("hears once that an enemy is near and once that it is gone", () => {
    const { battle, squad, command, heard } = listening();
    squad("ally", { at: at(10, 0) });
    squad("foe", { side: "red", at: at(-45, 10) });
    command("foe", move(45, 10));
    battle.tick(1800);
    expect(heard.filter(({ type }) => type.startsWith("enemy"))).toMatchObject([
      {
        type: "enemy.near",
        within: 30,
        enemy: { squad: "foe", members: 4, distance: expect.closeTo(29.5, 0) },
      },
      { type: "enemy.gone" },
    ]);
  });

  const shifts = {
    initial: "low",
    states: {
      low: {
        entry: [
          emit({ type: "addModifier", modifier: { id: "mood", tags: ["low"] } }),
          emit({ type: "deadline", event: "UP", ticks: 10 }),
          emit({ type: "deadline", event: "NEVER", ticks: 15 }),
        ],
        on: { UP: { target: "high", actions: emit({ type: "addModifier", modifier: { tags: ["risen"] } }) } },
      },
      high: {
        entry: emit({ type: "deadline", event: "OUT", seconds: 1 }),
        on: { NEVER: "low", OUT: "over" },
      },
      over: { type: "final" },
    },
  };

  it("ends a state's modifiers and deadlines with the state, and a transition's with itself", () => {
    const { battle, squad } = running(shifts);
    squad("b", { at: at(20, 0), behaviour: "mine" });
    const tagsAfter = (ticks) => (battle.tick(ticks), membersOf(battle, "b")[0].intent.tags);
    expect([9, 1, 59, 1].map(tagsAfter)).toEqual([["low"], ["risen"], ["risen"], undefined]);
    expect(battle.squad("a").behaviour).toBeUndefined();
  });

  it("shows its changes of state on transitions$ and to a subscriber", () => {
    const { battle } = running(shifts);
    const [transitions, values] = [[], []];
    battle.transitions$.subscribe((transition) => transitions.push(transition));
    battle
      .actor("behaviour", "a")
      .subscribe({ next: ({ value }) => values.push(value), complete: () => values.push("end") });
    battle.tick(100);
    expect(transitions[0]).toEqual({
      tick: 10,
      kind: "behaviour",
      id: "a",
      name: "mine",
      event: "UP",
      from: "low",
      to: "high",
    });
    expect(values).toEqual(["high", "over", "end"]);
  });

  it.each([0, 9, 10, 40])("goes on exactly from a snapshot at tick %i", (ticks) => {
    const { battle, registry } = running(shifts);
    battle.tick(ticks);
    expectRestores(battle, 65, { registry });
  });

  it("is not restored without its machine, or with another", () => {
    const snapshot = running(shifts).battle.snapshot();
    const behaviours = { mine: createMachine({ initial: "x", states: { x: {} } }) };
    expect(() => restoreBattle(snapshot)).toThrow(/no behaviour "mine"/);
    expect(() => restoreBattle(snapshot, { registry: { behaviours } })).toThrow(/not the machine/);
  });

  it.each([false, true])(
    "gives way to an explicit order (queued: %s), and then takes up its own again",
    (queue) => {
      const { battle, command, of } = running({ entry: order(move(0, 20)) });
      const stops = [];
      battle.on("squad.arrived", () => stops.push(battle.squad("a").centre));
      battle.tick(30);
      command("a", move(10, 0, { queue }));
      tickUntil(battle, () => of("squad.arrived").length === 2, 30);
      expect(stops).toEqual([at(10, 0), at(0, 20)]);
    },
  );

  it("cannot hold a squad against an explicit order, but can still slow it", () => {
    const modifiers = [{ hold: true }, { maxSpeed: 1 }].map((modifier) =>
      emit({ type: "addModifier", modifier }),
    );
    const { battle, command, of } = running({ entry: modifiers });
    command("a", move(0, 5));
    expect(tickUntil(battle, () => of("squad.arrived").length > 0, 10)).toBeGreaterThan(5);
    expect(battle.explain("unit-1")).toMatch(/held by the modifier/);
  });

  it("halts its squad when it is taken off", () => {
    const { battle, of } = running({ entry: [order(move(0, 20)), order(move(9, 9, { queue: true }))] });
    ok(battle.setBehaviour("a", null));
    expect(of("order.ended").map(({ outcome }) => outcome)).toEqual(["dropped", "dropped"]);
    expect(battle.actor("behaviour", "a")).toBeUndefined();
  });

  it("comes from the definition, unless the spec names another, and passes to a split", () => {
    const { battle, squad } = company({ registry: { definitions: { watch: { behaviour: "guard" } } } });
    squad("a", { definition: "watch", size: 4 });
    squad("b", { definition: "watch", size: 4, at: at(30, 0), behaviour: "patrol" });
    ok(battle.split("b", ["unit-8"]));
    expect(battle.squads().map(({ behaviour }) => behaviour)).toEqual(["guard", "patrol", "patrol"]);
  });

  it("is refused by a wrong name or wrong input, and the old one goes on", () => {
    const { battle } = running(shifts);
    expectRefused(battle, "invalid", () => battle.setBehaviour("a", "gaurd"), /"guard"/);
    expectRefused(battle, "invalid", () => battle.setBehaviour("a", "guard", { raduis: 3 }), /"radius"/);
    expectRefused(
      battle,
      "invalid",
      () => battle.setBehaviour("a", "skirmish", { near: 50 }),
      /near below far/,
    );
    expectRefused(battle, "unknown", () => battle.setBehaviour("b", "guard"));
  });

  it.each([
    ["after", createMachine({ initial: "x", states: { x: { after: { 100: "x" } } } }), /`after`.*deadline/],
    ["invoke", createMachine({ invoke: { src: child } }), /`invoke`/],
    [
      "a delayed raise",
      createMachine({ on: { X: { actions: raise({ type: "Y" }, { delay: 5 }) } } }),
      /`delay`.*deadline/,
    ],
    [
      "a named spawn",
      setup({ actions: { go: spawnChild(child) } }).createMachine({ entry: "go" }),
      /`spawnChild`/,
    ],
    ["no machine", { initial: "x" }, /XState 5 machine/],
  ])("with %s is refused when it is registered", (_, bad, message) => {
    const create = () => createBattle({ registry: { behaviours: { bad } } });
    expect(create).toThrow(message);
    expect(create).toThrow(/registry\.behaviours\.bad/);
  });

  const fail = () => JSON.parse("{");
  const fire = ({ event }) => ({ type: "command", order: { type: "fire", allowed: !event.view.mayFire } });
  it.each([
    ["a guard that throws", { guard: fail }, /JSON/],
    ["an action that throws", { actions: fail }, /JSON/],
    ["a loop of eventless transitions", { target: ".ping" }, /loop/],
    [
      "a loop through its own mailbox",
      { actions: sendTo(({ self }) => self, { type: "GO" }) },
      /sent itself/,
    ],
    ["a loop through the battle", { target: ".firing" }, /orders in one tick/],
    [
      "a delay made as it runs",
      { actions: enqueueActions(({ enqueue }) => enqueue.raise({ type: "X" }, { delay: 5 })) },
      /deadline/,
    ],
    [
      "a child spawned as it runs",
      { actions: assign({ it: ({ spawn }) => spawn(child) }) },
      /spawned an actor/,
    ],
    ["a Map in its context", { actions: assign({ seen: () => new Map() }) }, /context\.seen cannot be saved/],
    ["a bad order", { actions: order(move(NaN, 0)) }, /order\.to\.x/],
    ["a misspelt effect", { actions: emit({ type: "comand" }) }, /"command"/],
  ])("with %s is reported and ended, and other squads go on", (_, GO, message) => {
    const { battle, squad, command, errors, of, registry } = running({
      entry: [
        emit({ type: "deadline", event: "GO", ticks: 5 }),
        emit({ type: "addModifier", modifier: { tags: ["on"] } }),
      ],
      on: { GO },
      initial: "idle",
      states: {
        idle: {},
        ping: { always: "pong" },
        pong: { always: "ping" },
        firing: { entry: emit(fire), on: { "order.ended": { actions: emit(fire) } } },
      },
    });
    squad("b", { at: at(20, 0) });
    command("b", move(20, 5));
    battle.tick(10);
    expectRestores(battle, 200, { registry });
    expect(errors()).toEqual([expect.stringMatching(message)]);
    expect(errors()[0]).toContain('behaviour "mine" of squad "a"');
    expect([battle.squad("a").behaviour, battle.unit("unit-1").intent.tags]).toEqual([undefined, undefined]);
    expect(of("squad.arrived")).toHaveLength(1);
  });

  it("that throws as it starts is reported, and its squad is made all the same", () => {
    const { battle, errors } = running({ entry: fail });
    expect([battle.squad("a").state, errors()]).toEqual(["active", [expect.stringContaining('squad "a"')]]);
  });
});

describe("a behaviour's diagnostics", () => {
  const rest = emit({ type: "deadline", event: "RESTED", ticks: 5 });
  const resting = (more) =>
    running({ initial: "resting", states: { resting: { entry: rest, ...more }, up: {} } });
  const warnings = (of) => of("log").flatMap(({ level, message }) => (level === "warning" ? [message] : []));

  it("name the deadline that it waits for, and warn when that goes unhandled", () => {
    const { battle, of } = resting({ on: { RESTD: "up" } });
    expect(battle.explain("unit-1")).toContain('it waits for the deadline "RESTED" at tick 5.');
    battle.tick(20);
    expect(warnings(of)).toEqual([expect.stringMatching(/squad "a".*deadline "RESTED".*state "resting"/)]);
    expect(battle.explain("unit-1")).toContain("it waits for no deadline.");
  });

  it.each([
    ["a transition", { on: { RESTED: "up" } }],
    ["an action alone", { on: { RESTED: { actions: () => undefined } } }],
    ["a wildcard", { on: { "*": { guard: ({ event }) => event.tick >= 5, target: "up" } } }],
  ])("are silent about a deadline that %s handles", (_, state) => {
    const { battle, of } = resting(state);
    battle.tick(20);
    expect(warnings(of)).toEqual([]);
  });

  const crashed = (words) => {
    const crash = () => {
      throw new Error(words);
    };
    const made = resting({ on: { RESTED: { actions: crash } } });
    made.battle.tick(20);
    return made;
  };

  it("say on one line why it stopped, until the squad is given another or none", () => {
    const { battle, errors } = crashed("no\n  foe");
    expect(errors()).toEqual(['The behaviour "mine" of squad "a" failed and was stopped: no foe']);
    expect(battle.explain("unit-1")).toContain('"mine" failed and was stopped at tick 5: no foe.');
    ok(battle.setBehaviour("a", null));
    expect(battle.explain("unit-1")).not.toContain("Behaviour");
  });

  it("keep that it stopped through a restore, and the error's words out of the hash", () => {
    const { battle, registry } = crashed("one engine's words");
    const restored = restoreBattle(battle.snapshot(), { registry });
    expect(restored.explain("unit-1")).toContain("stopped at tick 5: the log");
    expect([restored.hash(), crashed("another's").battle.hash()]).toEqual([battle.hash(), battle.hash()]);
  });
});
