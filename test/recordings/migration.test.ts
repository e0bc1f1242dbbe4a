import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readRecording, Replay } from "../../hosts/node/index.ts";
import { gridTerrain, restoreBattle } from "../../index.ts";
import { expectRestores, gap, membersOf, ok, tickUntil } from "../battles.ts";
import { registry, ROWS, viewsOf } from "../fixtures/format-1/setup.js";

const FOLDER = "test/fixtures/format-1";
const shown = JSON.parse(gunzipSync(readFileSync(`${FOLDER}/views.json.gz`)).toString());
const names = readdirSync(FOLDER).flatMap((file) => /^(.*)\.snapshot$/.exec(file)?.[1] ?? []);
const ON_THE_MAP = ["searching", "beside", "narrowed", "settling"];

function restored(name) {
  const options = { registry, terrain: ON_THE_MAP.includes(name) ? gridTerrain(ROWS) : undefined };
  const battle = restoreBattle(readFileSync(`${FOLDER}/${name}.snapshot`), options);
  const events = [];
  battle.events$.subscribe((event) => events.push(event));
  const of = (type) => events.filter((event) => event.type === type);
  const arrivals = (squad) => of("squad.arrived").filter((event) => event.squad === squad).length;
  const arrive = (squad, times = 1) => {
    tickUntil(battle, () => arrivals(squad) === times, 60);
    return battle.squad(squad).centre;
  };
  return { battle, options, of, arrive };
}

const near = (x, y) => ({ x: expect.closeTo(x, 0), y: expect.closeTo(y, 0) });

function widthOf(battle, squad) {
  const across = membersOf(battle, squad).map(({ intent }) => intent.position.x);
  return Math.max(...across) - Math.min(...across);
}

test.each(names)("the snapshot %s shows what the released build showed, and is saved again whole", (name) => {
  const { battle, options, of } = restored(name);
  expect(viewsOf(battle)).toMatchObject(shown[name]);
  for (const { id } of battle.units()) expect(battle.explain(id)).not.toMatch(/undefined|NaN/);
  expectRestores(battle, 40, options);
  expect(of("log").filter(({ level }) => level === "error")).toEqual([]);
});

test("a battle of format 1 keeps its hands: facing +y, its right is +x", () => {
  const { battle } = restored("widths");
  ok(battle.createSquad({ id: "new", side: "red", at: { x: 90, y: 90 }, size: 5, shape: "echelonRight" }));
  battle.tick(2);
  const [rearmost] = membersOf(battle, "new").toSorted((a, b) => a.position.y - b.position.y);
  expect([battle.settings.axes, rearmost.position.x]).toEqual(["yUp", 93]);
});

test.each(["lobby", "placing"])("a player saved in %s is placed once, and their stay-back goes", (name) => {
  const { battle, of } = restored(name);
  ok(battle.start());
  tickUntil(battle, () => of("unit.stayedBack").length > 0, 10);
  const [{ outcome, attempts, tick }, ...others] = of("peer.placed");
  // The player spawns in the first tick, and has an attempt in each.
  expect([outcome, tick - attempts, others]).toEqual(["teleported", 0, []]);
  expect([battle.peer("ann").state, battle.units().length]).toEqual(["commanding", 7]);
});

test("a player who was saved on the field can leave, and gets the same retinue back", () => {
  const { battle } = restored("fading");
  battle.tick(10);
  const retinue = () => battle.units({ owner: "ann", tag: "retinue" }).map(({ id }) => id);
  const before = retinue();
  ok(battle.leave("ann"));
  ok(battle.join({ peer: "ann", side: "attacker", tier: 7, retinue: 5 }));
  expect([retinue(), before.length]).toEqual([before, 1]);
});

test("a stay-back goes on fading, and is gone on time", () => {
  const { battle } = restored("fading");
  battle.tick(Math.round(10 * battle.unit("cook").opacity) - 1);
  expect(battle.unit("cook").opacity).toBeCloseTo(0.1);
  battle.tick();
  expect(battle.unit("cook")).toBeUndefined();
});

test("a spawn phase ends with every captain's bot dealt", () => {
  const { battle } = restored("spawning");
  tickUntil(battle, () => battle.state === "deploying", 2);
  expect(battle.peers().map(({ id }) => battle.units({ owner: id }).length)).toEqual([2, 2, 2, 2]);
  expect(battle.peers().filter(({ ai }) => ai)).toHaveLength(2);
});

test.each(["searching", "narrowed", "settling"])(
  "a squad saved while %s arrives at its full width",
  (name) => {
    const { battle, arrive } = restored(name);
    expect(arrive("wide")).toEqual(near(19, 34));
    expect(widthOf(battle, "wide")).toBeGreaterThan(6);
  },
);

test("a narrowed squad stays narrow in the gate, and widens before it arrives", () => {
  const { battle } = restored("narrowed");
  const isNarrowed = () =>
    battle
      .actor("subFormation", "wide")
      .getSnapshot()
      .matches({ active: { shape: { ready: "narrowed" } } });
  tickUntil(
    battle,
    () => battle.squad("wide").centre.y > 20,
    30,
    () => expect(isNarrowed()).toBe(true),
  );
  expect(widthOf(battle, "wide")).toBeLessThan(4);
  tickUntil(battle, () => !isNarrowed(), 30);
  expect(battle.squad("wide").path).not.toEqual([]);
});

test("a squad that was searching for a place beside an ally goes there", () => {
  const distance = gap(restored("beside").arrive("late"), { x: 8, y: 32 });
  expect(distance).toBeGreaterThan(1);
  expect(distance).toBeLessThan(5);
});

test("it takes its goal after all, if the ally has gone by then", () => {
  const { battle, arrive } = restored("beside");
  ok(battle.disband("ally"));
  expect(arrive("late")).toEqual(near(8, 32));
});

test("a squad at the deployment line waits there, and is released at the fight", () => {
  const { battle, arrive } = restored("held");
  const [{ id, centre }] = battle.squads({ owner: "ann" });
  tickUntil(battle, () => battle.state === "fighting", 5);
  expect(battle.squad(id).centre).toEqual(near(centre.x, centre.y));
  expect(arrive(id)).toEqual(near(-12, 20));
});

test("AI captains fight on, and one takes the place of a disconnected player after the grace", () => {
  const { battle } = restored("held");
  const [{ id }] = battle.squads({ owner: "bo" });
  battle.tick(49);
  expect(battle.peer("bo").state).toBe("disconnected");
  battle.tick();
  expect([battle.peer("bo"), battle.peer(battle.squad(id).owner).ai]).toEqual([undefined, true]);
  const ledByAi = () => battle.squads().filter(({ owner, order }) => owner !== "ann" && order);
  tickUntil(battle, () => ledByAi().length === 3, 3);
});

test("a fight goes on to its end, and so does the charge", () => {
  const { battle } = restored("fighting");
  tickUntil(battle, () => !battle.squad("weak") && !battle.squad("strong").order, 60);
  expect(battle.squad("strong").members.length).toBeGreaterThan(2);
});

test("squads that move as a group keep their places, also in the move that was queued", () => {
  const { arrive } = restored("orders");
  expect([arrive("left"), arrive("right")]).toEqual([near(0, 20), near(10, 20)]);
  expect([arrive("left", 2), arrive("right", 2)]).toEqual([near(0, 40), near(10, 40)]);
});

test("a follower keeps behind its captain", () => {
  const { battle } = restored("orders");
  ok(battle.setPosition("lord", { x: 40, y: 30 }));
  tickUntil(battle, () => gap(battle.unit("page").position, { x: 40, y: 30 }) < 8, 30);
  expect(battle.squad("escort").order).toEqual({ type: "follow" });
});

test("a driver takes its squad to the goal", () => {
  expect(restored("orders").arrive("driven")).toEqual(near(60, 20));
});

test("a squad keeps its task to the goal, until an order calls it away", () => {
  const { battle, arrive, of } = restored("orders");
  expect([arrive("posted"), of("task.released")]).toEqual([near(80, 20), []]);
  ok(battle.command({ squad: "posted" }, { type: "stop" }));
  expect(of("task.released")).toMatchObject([{ squad: "posted", task: "hill", reason: "calledAway" }]);
});

test("the team AI goes on leading a delegated squad", () => {
  const { battle } = restored("orders");
  tickUntil(battle, () => !battle.squad("delegated").order, 30);
  ok(battle.setPosition(battle.squad("foe").members[0], { x: 120, y: 90 }));
  ok(battle.command({ squad: "foe" }, { type: "move", to: { x: 120, y: 90 } }));
  tickUntil(battle, () => battle.squad("delegated").centre.y > 60, 60);
});

test("a behaviour keeps its modifier until its deadline", () => {
  const { battle, arrive } = restored("behaviours");
  const tags = () => membersOf(battle, "waiting")[0].intent.tags ?? [];
  battle.tick(49 - battle.ticks);
  expect([tags(), battle.squad("waiting").order]).toEqual([["waiting"], null]);
  battle.tick(2);
  expect([tags(), arrive("waiting")]).toEqual([[], near(0, 20)]);
});

test("a behaviour that was outranked waits for the order to end, and then gives its own again", () => {
  const { arrive } = restored("behaviours");
  expect([arrive("outranked"), arrive("outranked", 2)]).toEqual([near(20, -10), near(20, 20)]);
});

test("a behaviour stays in command after a stop, which did not hold it in format 1", () => {
  const { battle, arrive } = restored("behaviours");
  expect([arrive("resumed"), arrive("stopped")]).toEqual([near(40, 20), near(60, 20)]);
  ok(battle.command({ squad: "waiting" }, { type: "stop" }));
  battle.tick(20);
  expect(battle.squad("waiting").order).toBeNull();
});

test("a stop still keeps a squad from a task", () => {
  const { battle } = restored("behaviours");
  const goal = { type: "hold", at: { x: 80, y: 5 } };
  ok(battle.assignTask({ side: "attacker", goal, filter: { within: 10 } }));
  battle.tick(20);
  expect(battle.squad("parked")).toMatchObject({ order: null, centre: near(80, 0) });
});

test("a recording plays through its keyframes, and a seek shows what the released build showed", () => {
  const replay = new Replay(readRecording(readFileSync(`${FOLDER}/gate.recording`)));
  expect(shown.recording).toHaveLength(3);
  while (replay.advance());
  expect([replay.divergence, replay.battle.ticks]).toEqual([undefined, 320]);
  expect(replay.battle.squad("wide")).toMatchObject({ order: null, centre: near(19, 34) });
  for (const views of shown.recording.toReversed()) {
    replay.seek(views.ticks);
    expect(viewsOf(replay.battle)).toMatchObject(views);
  }
});

test("a shape order undoes the width that a saved order gave, and keeps the one that a squad was created with", () => {
  const { battle } = restored("widths");
  for (const squad of ["created", "ordered"])
    ok(battle.command({ squad }, { type: "shape", shape: "square" }));
  battle.tick(2);
  expect(["created", "ordered"].map((squad) => widthOf(battle, squad))).toEqual([
    expect.closeTo(6.4),
    expect.closeTo(1.6),
  ]);
});
