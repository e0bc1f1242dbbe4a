import { queueScheduler } from "rxjs";
import { expect, it } from "vitest";
import { createBattle, gridTerrain, restoreBattle } from "../../index.ts";
import { ok, watched } from "../battles.ts";

const spec = { id: "s", side: "red", at: { x: 0, y: 0 }, size: 9 };
const move = (y, more = {}) => ({ type: "move", to: { x: 0, y }, ...more });

it("a squad waits for its formation, assigns slots, and is activated once", () => {
  const { battle, of } = watched();
  const steps = [];
  battle.transitions$.subscribe(({ kind, event, to }) =>
    steps.push([kind, event, to.serving?.slots ?? to.active?.shape ?? to]),
  );
  ok(battle.createSquad(spec));
  battle.kill("unit-1");
  battle.tick();
  expect(steps).toEqual([
    ["formation", "SQUAD_JOINED", { mustered: "underAi" }],
    ["subFormation", "LAID_OUT", { ready: "formed" }],
    ["squad", "SLOTS_READY", { assigningSlots: "firstTime" }],
    ["squad", "ASSIGNED", "active"],
    ["squad", "LEFT", { assigningSlots: "closingGaps" }],
    ["squad", "ASSIGNED", "active"],
  ]);
  expect(of("squad.activated")).toHaveLength(1);
});

it("a steady march sends no actor event", () => {
  let sent = 0;
  const battle = createBattle({ inspect: (event) => (sent += Number(event.type === "@xstate.event")) });
  battle.createSquad(spec);
  battle.command({ squad: "s" }, move(100));
  battle.tick(10);
  const before = sent;
  battle.tick(1000);
  expect(before).toBeGreaterThan(0);
  expect(sent).toBe(before);
  expect(battle.squad("s").centre.y).toBeGreaterThan(50);
});

it("events come after the call has finished, in order, and a subscriber may call back in", () => {
  const { battle, events } = watched();
  battle.on("squad.activated", ({ squad }) => {
    expect(battle.squad(squad).state).toBe("active");
    ok(battle.command({ squad }, move(2)));
  });
  battle.on("squad.arrived", ({ squad }) => battle.disband(squad));
  battle.createSquad({ ...spec, size: 1 });
  expect(battle.squad("s").order.type).toBe("move");
  battle.tick(120);
  expect(events.map((event) => event.type).filter((type) => type !== "log")).toEqual([
    "unit.spawned",
    "squad.activated",
    "squad.arrived",
    "order.ended",
    "unit.dismissed",
    "squad.disbanded",
  ]);
});

it("a handler that throws is reported with its squad, and harms nothing", () => {
  const { battle, of } = watched();
  const fail = () => {
    throw new Error("at /srv/secret.js");
  };
  for (const type of ["squad.activated", "log", "chat"]) battle.on(type, fail);
  ok(battle.createSquad(spec));
  expect(of("log").find((event) => event.message.includes("squad.activated"))).toMatchObject({
    level: "error",
    channel: "Error",
    message: expect.stringContaining('"s"'),
  });
  expect(
    of("chat")
      .map((event) => event.message)
      .join(),
  ).not.toContain("secret");
});

it("an actor can be watched to its end, but not sent to", () => {
  const battle = createBattle();
  battle.createSquad(spec);
  const actor = battle.actor("squad", "s");
  const seen = [];
  actor.subscribe({
    next: (snapshot) => seen.push(snapshot.value.serving?.order ?? snapshot.value),
    complete: () => seen.push("complete"),
  });
  battle.command({ squad: "s" }, move(5));
  battle.disband("s");
  expect(seen).toEqual([{ underWay: "moving" }, "disbanded", "complete"]);
  expect(actor.send).toBeUndefined();
  expect(battle.actor("squad", "s")).toBeUndefined();
});

it("writing to a view or an event changes nothing", () => {
  const battle = createBattle();
  const scribble = (value) =>
    Object.entries(value ?? {}).forEach(([key, inner]) =>
      typeof inner === "object" ? scribble(inner) : (value[key] = 7),
    );
  const twin = createBattle();
  for (const stream of [battle.events$, battle.orders$, battle.transitions$, battle.requests$])
    stream.subscribe(scribble);
  for (const each of [battle, twin]) {
    const order = move(20);
    each.createSquad(spec);
    each.command({ squad: "s" }, order);
    each.command({ squad: "s" }, move(0, { queue: true }));
    if (each === battle)
      [order, battle.units(), battle.squads(), battle.formations(), battle.settings].forEach(scribble);
    each.tick(900);
  }
  expect(battle.hash()).toBe(twin.hash());
});

it("stop() completes every stream, and refuses what comes after", () => {
  const battle = createBattle();
  const streams = [
    battle.events$,
    battle.transitions$,
    battle.spawnTicks$,
    battle.orders$,
    battle.retryWindows$,
    battle.requests$,
    battle.ticks$,
  ];
  let completed = 0;
  for (const stream of streams) stream.subscribe({ complete: () => completed++ });
  battle.createSquad(spec);
  battle.stop();
  battle.tick(5);
  expect([completed, battle.state, battle.ticks]).toEqual([streams.length, "ended", 0]);
  expect(battle.actor("squad", "s").getSnapshot().status).toBe("stopped");
  expect(battle.kill("unit-1")).toMatchObject({ reason: "wrongState" });
});

it("a battle runs inside RxJS's queue scheduler", () => {
  const { battle, of } = watched();
  queueScheduler.schedule(() => {
    battle.createSquad(spec);
    battle.command({ squad: "s" }, move(3));
    battle.tick(120);
    expect(of("squad.arrived")).toHaveLength(1);
  });
  expect(battle.ticks).toBe(120);
});

it("a battle restored at every tick reaches the original's hash", () => {
  const rows = Array.from({ length: 40 }, (_, y) =>
    y === 20 ? `${"#".repeat(19)}..${"#".repeat(19)}` : ".".repeat(40),
  );
  const terrain = gridTerrain(rows);
  const grounds = {
    attacker: { at: { x: 20, y: 12 }, facing: { x: 0, y: 1 } },
    defender: { at: { x: 20, y: 28 }, facing: { x: 0, y: -1 } },
  };
  const config = {
    terrain,
    mode: "captain",
    captain: { botsPerSide: 14, grounds },
    figures: { spawnsPerTick: 4 },
  };
  const script = new Map([
    [0, (b) => [b.join({ peer: "a", side: "attacker" }), b.join({ peer: "d", side: "defender" }), b.start()]],
    [
      2,
      (b) => [
        b.order("a", { type: "move", to: { x: 10, y: 32 } }),
        b.order("d", { type: "move", to: { x: 30, y: 8 } }),
      ],
    ],
    [60, (b) => [b.kill("unit-3"), b.addModifier({ unit: "unit-5" }, { speedShare: 0.5, ticks: 40 })]],
    [130, (b) => [b.addObstacle({ id: "rock", min: { x: 12, y: 26 }, max: { x: 16, y: 28 } })]],
    [200, (b) => [b.order("a", { type: "shape", shape: "wedge" }), b.disconnect("d")]],
    [330, (b) => [b.order("a", { type: "follow" }), b.order("a", { type: "steer", to: { x: 5, y: 5 } })]],
  ]);
  const original = createBattle(config);
  let copy = createBattle(config);
  for (let tick = 0; tick < 500; tick++) {
    for (const battle of [original, copy]) script.get(tick)?.(battle).forEach(ok);
    copy = restoreBattle(copy.snapshot(), { terrain });
    original.tick();
    copy.tick();
    expect([tick, copy.hash()]).toEqual([tick, original.hash()]);
  }
});

it("listening for an event that does not exist is an error", () => {
  expect(() => createBattle().on("squad.arived", () => undefined)).toThrow('did you mean "squad.arrived"?');
});

it("a restored battle moves units off an obstacle in the same order, after rows have been used again", () => {
  const battle = createBattle();
  battle.createSquad({ ...spec, spacing: 0.8 });
  battle.kill("unit-1");
  battle.recruit("s", [{ at: { x: 0, y: 0.8 } }]);
  const copy = restoreBattle(battle.snapshot());
  for (const each of [battle, copy]) ok(each.addObstacle({ min: { x: -9, y: -9 }, max: { x: 9, y: 1 } }));
  expect(copy.units()).toEqual(battle.units());
  expect(copy.hash()).toBe(battle.hash());
});
