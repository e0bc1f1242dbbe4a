import { filter, map, merge } from "rxjs";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { and, assign, createMachine, enqueueActions, setup } from "xstate";
import { createBattle } from "../../index.ts";
import { ok, watched } from "../battles.ts";

const SQUAD = { id: "a", side: "red", at: { x: 0, y: 0 }, size: 3 };
const MOVE = { type: "move", to: { x: 0, y: 5 } };

const fail = () => {
  throw new Error("boom");
};
const reject = async () => fail();

/** Long enough for a rejection, and for RxJS's timer, to reach the process. Vitest fails the run if one does. */
const settled = () => new Promise((resolve) => setTimeout(resolve, 5));

const errorsOf = ({ of }) => of("log").flatMap(({ level, message }) => (level === "error" ? [message] : []));

let printed;
beforeEach(() => {
  printed = [];
  vi.spyOn(console, "error").mockImplementation((line) => printed.push(line));
});
afterEach(() => vi.restoreAllMocks());

/** Makes every stream of an enlisted battle emit. */
function play(battle) {
  ok(battle.createSquad(SQUAD));
  ok(battle.join({ peer: "ann", side: "red" }));
  battle.start();
  battle.tick(2);
  ok(battle.command({ squad: "a" }, MOVE));
  battle.tick(60);
  return battle.hash();
}

const STREAMS = ["events$", "transitions$", "spawnTicks$", "orders$", "retryWindows$", "requests$", "ticks$"];
const SUBSCRIBERS = {
  throws: (stream$) => stream$.subscribe(fail),
  rejects: (stream$) => stream$.subscribe(reject),
  "is an observer": (stream$) => stream$.subscribe({ next: fail, complete: fail }),
  "follows a pipe": (stream$) => stream$.pipe(filter(Boolean), map(String)).subscribe(reject),
  "has an operator that throws": (stream$) => stream$.pipe(map(fail)).subscribe(),
  "is an async forEach": (stream$) => stream$.forEach(reject),
  "follows a merge": (stream$) => merge(stream$, stream$).subscribe(fail),
};

describe.each(Object.keys(SUBSCRIBERS))("a subscriber that %s", (kind) => {
  it.each(STREAMS)("is logged, and harms neither the battle nor other subscribers to %s", async (stream) => {
    const clean = createBattle({ mode: "enlisted" });
    const expected = [];
    clean[stream].subscribe((value) => expected.push(value));
    const hash = play(clean);

    const run = watched({ mode: "enlisted" });
    SUBSCRIBERS[kind](run.battle[stream]);
    const heard = [];
    run.battle[stream].subscribe((value) => heard.push(value));
    expect(play(run.battle)).toBe(hash);
    await settled();
    run.battle.stop();
    await settled();
    expect(heard.filter((value) => !/Error/.test(`${value.channel} ${value.message}`))).toEqual(expected);
    expect(errorsOf(run)).toEqual([expect.stringMatching(/^A subscriber to .* threw: boom$/)]);
  });
});

it("logs the rejection of an async handler, an actor's subscriber and an inspector", async () => {
  const run = watched({ inspect: (event) => event.type === "@xstate.actor" && reject() });
  run.battle.on("squad.activated", reject);
  ok(run.battle.createSquad(SQUAD));
  run.battle.actor("squad", "a").subscribe(reject);
  ok(run.battle.command({ squad: "a" }, MOVE));
  await settled();
  expect(new Set(errorsOf(run))).toEqual(
    new Set([
      "The inspect observer threw: boom",
      'The handler of squad.activated, for squad "a", threw: boom',
      'A subscriber to the squad "a" threw: boom',
    ]),
  );
});

describe("an error", () => {
  const twice = (battle) => {
    battle.on("unit.spawned", fail);
    ok(battle.createSquad(SQUAD));
  };

  it("is printed once where nobody listens to the log", () => {
    twice(createBattle());
    expect(printed).toEqual(["[Musterline][Error] The handler of unit.spawned threw: boom"]);
  });

  it("is not printed while the host listens, and is again afterwards", () => {
    const battle = createBattle();
    const stopListening = battle.on("log", () => undefined);
    twice(battle);
    twice(watched().battle);
    expect(printed).toEqual([]);
    stopListening();
    ok(battle.createSquad({ ...SQUAD, id: "b" }));
    expect(printed).toHaveLength(1);
  });

  it("is printed if the only listener is the one that threw", () => {
    const battle = createBattle();
    battle.events$.subscribe((event) => event.type === "squad.activated" && fail());
    ok(battle.createSquad(SQUAD));
    expect(printed).toEqual(["[Musterline][Error] A subscriber to events$ threw: boom"]);
  });

  it("does not go round for ever in listeners that reject at every line, in other words each time", async () => {
    const battle = createBattle();
    let calls = 0;
    const listener = async () => {
      throw new Error(`call ${++calls}`);
    };
    battle.on("log", listener);
    battle.events$.subscribe(listener);
    ok(battle.createSquad(SQUAD));
    await settled();
    const seen = calls;
    await settled();
    expect(calls).toBe(seen);
  });

  it("is printed if it comes after the battle has stopped", async () => {
    const { battle } = watched();
    battle.on("squad.activated", reject);
    ok(battle.createSquad(SQUAD));
    battle.stop();
    await settled();
    expect(printed).toEqual([expect.stringContaining("boom")]);
  });
});

describe("async code in the registry", () => {
  const PROMISE = /returned a promise.*must not be async/;
  it.each([
    ["a driver's apply", { drivers: { it: { apply: reject } } }, { driver: "it" }, PROMISE],
    ["a driver's acquire", { drivers: { it: { acquire: reject, apply() {} } } }, { driver: "it" }, /boom/],
    ["a shape", { shapes: { it: reject } }, { shape: "it" }, PROMISE],
    ["a score", { definitions: { it: { score: reject } } }, { definition: "it" }, PROMISE],
    [
      "an action",
      { behaviours: { it: createMachine({ entry: () => reject() }) } },
      { behaviour: "it" },
      /boom/,
    ],
    [
      "an enqueued action",
      {
        behaviours: {
          it: createMachine({
            on: { "behaviour.started": { actions: enqueueActions(({ enqueue }) => enqueue(reject)) } },
          }),
        },
      },
      { behaviour: "it" },
      /boom/,
    ],
  ])("is logged with its squad: %s", async (_, registry, spec, cause) => {
    const run = watched({ registry });
    ok(run.battle.createSquad({ ...SQUAD, ...spec }));
    run.battle.tick(3);
    await settled();
    expect(errorsOf(run)).toEqual([expect.stringMatching(cause)]);
    expect(errorsOf(run)[0]).toContain('squad "a"');
    expect(run.battle.squad("a").state).toBe("active");
  });

  it.each([
    ["context", createMachine({ context: reject })],
    ["guard", createMachine({ on: { GO: { guard: reject } } })],
    ["guard", createMachine({ on: { GO: { guard: and([() => true, reject]) } } })],
    ["guard", setup({ guards: { late: reject } }).createMachine({})],
    ["assign", createMachine({ entry: assign(reject) })],
    ["assign", createMachine({ entry: assign({ gold: reject }) })],
    ["enqueueActions", createMachine({ entry: enqueueActions(reject) })],
  ])("is refused by name in a behaviour's %s", (word, machine) => {
    expect(() => createBattle({ registry: { behaviours: { machine } } })).toThrow(
      new RegExp(`registry.behaviours.machine: .*${word}.*must not be async`),
    );
  });
});

describe("a terrain that shows no ground", () => {
  const BOUNDS = { min: { x: -500, y: -500 }, max: { x: 500, y: 500 } };
  const FAULTS = [
    [fail, /isWalkable threw: boom/],
    [({ x }) => (x > -1 ? 1 : 0), /isWalkable must give true or false/],
    [({ x }) => x > -1 && 1, /isWalkable must give true or false/],
    [reject, /isWalkable.*must not be async/],
  ];
  const counted = (isWalkable, bounds) => {
    const terrain = { id: "t", calls: 0, bounds, findPath: () => null };
    return Object.assign(terrain, { isWalkable: (at) => (terrain.calls++, isWalkable(at)) });
  };

  it.each(FAULTS)("has createSquad refused with the cause, after few calls", async (isWalkable, cause) => {
    for (const bounds of [undefined, BOUNDS]) {
      const terrain = counted(isWalkable, bounds);
      const { battle } = watched({ terrain });
      expect(battle.createSquad(SQUAD)).toMatchObject({ ok: false, message: expect.stringMatching(cause) });
      expect(terrain.calls).toBeLessThan(3000);
    }
    await settled();
  });

  it.each(["captain", "enlisted"])("does not hold up the spawn phase in %s mode", (mode) => {
    const terrain = counted(fail);
    const run = watched({ mode, terrain });
    ok(run.battle.join({ peer: "ann", side: "attacker" }));
    run.battle.start();
    run.battle.tick(5);
    expect(errorsOf(run)).toEqual([expect.stringContaining("isWalkable threw: boom")]);
    expect(terrain.calls).toBeLessThan(1_000_000);
  });

  it("is still searched where it only throws outside itself", () => {
    const terrain = counted(({ x, y }) => (Math.abs(x) < 20 && Math.abs(y) < 20) || fail());
    const { battle } = watched({ terrain });
    ok(battle.createSquad({ ...SQUAD, at: { x: 30, y: 0 } }));
    expect(battle.squad("a").centre.x).toBeLessThan(20);
  });
});

it.each([() => NaN, () => Infinity, () => "3", fail, reject])(
  "shows no height where heightAt fails",
  async (heightAt) => {
    const run = watched({ terrain: { id: "t", isWalkable: () => true, findPath: () => null, heightAt } });
    ok(run.battle.createSquad(SQUAD));
    expect(run.battle.units().filter((unit) => "height" in unit)).toEqual([]);
    run.battle.tick();
    await settled();
    expect(errorsOf(run)).toEqual([expect.stringContaining("heightAt")]);
  },
);

it("an error is printed though the host hears other events on events$", () => {
  const battle = createBattle();
  battle.events$.subscribe(() => undefined);
  battle.on("squad.activated", fail);
  ok(battle.createSquad(SQUAD));
  expect(printed).toEqual([expect.stringContaining("boom")]);
});

it("a subscriber whose error has other words in every tick is logged five times a minute", () => {
  const run = watched();
  run.battle.ticks$.subscribe((tick) => {
    throw new Error(`at ${tick}`);
  });
  run.battle.tick(3700);
  expect(errorsOf(run)).toHaveLength(10);
});

describe("a promise from a function that is not marked async", () => {
  const load = () => reject();
  const onStart = (transition) => ({ context: { a: 0 }, on: { "behaviour.started": transition } });
  const behaviour = (config, named = {}) => [
    { behaviours: { it: setup(named).createMachine(config) } },
    { behaviour: "it" },
  ];
  const driver = (apply) => [{ drivers: { it: { apply } } }, { driver: "it" }];

  it.each([
    ["guard", ...behaviour(onStart({ guard: load }))],
    ["named guard", ...behaviour(onStart({ guard: "load" }), { guards: { load } })],
    ["combined guard", ...behaviour(onStart({ guard: and([load]) }))],
    ["assign", ...behaviour(onStart({ actions: assign(load) }))],
    ["assign's field", ...behaviour(onStart({ actions: assign({ a: load }) }))],
    ["named assign", ...behaviour(onStart({ actions: "load" }), { actions: { load: assign(load) } })],
    ["context", ...behaviour({ context: load })],
    ["context's field", ...behaviour({ context: () => ({ a: [load()] }) })],
    ["output", ...behaviour({ initial: "end", states: { end: { type: "final" } }, output: load })],
    ["driver's list", ...driver((units) => units.map(load))],
    ["driver's point", ...driver((units) => units.map(({ id }) => ({ unit: id, at: load() })))],
    ["shape's list", { shapes: { it: ({ count }) => Array.from({ length: count }, load) } }, { shape: "it" }],
  ])("is logged as one, in a %s", async (_, registry, spec) => {
    const run = watched({ registry });
    ok(run.battle.createSquad({ ...SQUAD, ...spec }));
    run.battle.tick(3);
    await settled();
    expect(errorsOf(run)).toEqual([expect.stringContaining("returned a promise")]);
  });
});
