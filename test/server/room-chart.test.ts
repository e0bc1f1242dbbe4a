// What the room's chart decides, seen in its battles and seats. There are no sockets, and the tests run the ticks.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MatchSeries } from "../../hosts/server/room/match-series.ts";
import { readRoomOptions } from "../../hosts/server/room/room-options.ts";
import { ok } from "../battles.ts";

const captain = {
  teamCap: 1,
  botsPerSide: 2,
  graceSeconds: 2,
  rounds: 1,
  deploymentSeconds: 0,
  roundSeconds: 4,
};
const [LOBBY, INTERVAL, GRACE] = [5, 10, 20];
const quiet = { info() {}, warn() {}, error() {} };

function open(options = {}, checkpoint?) {
  const settings = readRoomOptions({
    battle: { mode: "captain", tickRate: 10, captain },
    lobbySeconds: LOBBY / 10,
    intervalSeconds: INTERVAL / 10,
    log: quiet,
    ...options,
  });
  const closings = [];
  const listeners = { onEvent() {}, onClose: (...closing) => closings.push(closing) };
  const room = new MatchSeries(settings, "room", listeners, checkpoint);
  room.start();
  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) room.guard(() => room.step());
  };
  return Object.assign(room, {
    closings,
    run,
    runUntil(isReached) {
      for (let tick = 0; !isReached(); tick++, run(1)) if (tick > 200) throw new Error("it never happened");
    },
    come: (peer, side = null, more = {}) =>
      room.seating.admit({ identity: { peer }, side, digest: peer, address: peer, ...more }),
    drop: (peer) => room.seating.drop(room.seating.seats.get(peer)),
    comeBack: (peer) => room.seating.reclaim(peer, {}),
    seated: () => [...room.seating.seats.keys()],
  });
}

function playing(options?) {
  const room = open(options);
  ok(room.come("ann", "attacker"));
  room.runUntil(() => room.battle.state === "fighting");
  return room;
}

function decided(options?) {
  const room = playing(options);
  room.runUntil(() => room.battle.match().over);
  return room;
}

/** The match is played once, and the next one opens at the end of its interval and not before. */
function expectToPlayOut(room) {
  const { battle, match } = room;
  expect(room.startsIn).toBeNull();
  room.runUntil(() => battle.match().over);
  expect(room.battle).toBe(battle);
  expectNextMatchIn(room, INTERVAL - 1, match + 1);
}

function expectNextMatchIn(room, ticks, match) {
  expect(room.startsIn).toBe(ticks / 10);
  room.run(ticks - 1);
  expect(room.match).toBe(match - 1);
  room.run(1);
  expect([room.match, room.battle.state, room.closings]).toEqual([match, "lobby", []]);
}

function expectStartAfterCountdown(room) {
  const { battle } = room;
  room.run(LOBBY - 1);
  expect([battle.state, room.startsIn]).toEqual(["lobby", 0.1]);
  room.run(1);
  expect(room.battle).toBe(battle);
  room.come("late");
  expect([battle.state, room.startsIn]).toEqual(["spawning", null]);
  room.seating.remove("late");
}

describe("a lobby", () => {
  test("waits for its quorum, counts down and starts the match, which another follows", () => {
    const room = open({ quorum: 2 });
    room.come("ann", "attacker");
    room.come("bob", null, { choosing: true });
    room.run(3 * INTERVAL);
    expect([room.match, room.battle.state, room.startsIn]).toEqual([1, "lobby", null]);
    room.seating.move(room.seating.seats.get("bob"), { side: null });
    expectStartAfterCountdown(room);
    expectToPlayOut(room);
    expectStartAfterCountdown(room);
    expect(room.battle.peer("ann").side).toBe("attacker");
  });

  test("counts on when more come, and from the top after it has lost its quorum", () => {
    const room = open();
    room.come("ann", "attacker");
    room.run(2);
    room.come("bob");
    room.seating.remove("bob");
    expect(room.startsIn).toBe(0.3);
    room.drop("ann");
    room.run(INTERVAL + 1);
    expect([room.match, room.battle.state, room.startsIn]).toEqual([1, "lobby", null]);
    room.comeBack("ann");
    expectStartAfterCountdown(room);
  });

  test.each([1, 2])("gives way to a host who starts the battle, with a quorum of %i", (quorum) => {
    const room = open({ quorum });
    room.come("ann", "attacker");
    ok(room.battle.start());
    room.run(1);
    expectToPlayOut(room);
  });
});

describe("a match", () => {
  test("in open mode has no lobby, and ends with the death that leaves one side", () => {
    const onBattle = (battle) =>
      ["blue", "red"].forEach((side, x) =>
        battle.createSquad({ id: side, side, at: { x: 9 * x, y: 0 }, size: 1 }),
      );
    const room = open({ battle: { tickRate: 10 }, onBattle });
    ok(room.battle.kill(room.battle.squad("red").members[0]));
    expect(room.startsIn).toBe(INTERVAL / 10);
    room.run(INTERVAL);
    room.come("ann", "red");
    expect(room.startsIn).toBeNull();
    room.run(2 * INTERVAL);
    expect(room.match).toBe(2);
  });

  test("opens at once for a person who would otherwise watch nobody play", () => {
    const room = open();
    room.come("ann");
    room.runUntil(() => room.battle.state === "fighting");
    room.come("bob", "defender");
    room.run(3);
    expect([room.match, room.battle.peer("bob").state]).toEqual([2, "admitted"]);
  });

  test("does not tick, and is not saved, until the host has set it up", async () => {
    let finish;
    const room = decided({ onBattle: (_, { match }) => match > 1 && new Promise((done) => (finish = done)) });
    room.run(3 * INTERVAL);
    room.drop("ann");
    expect([room.match, room.battle.ticks, room.battle.peers(), room.checkpoint()]).toEqual([
      2,
      0,
      [],
      undefined,
    ]);
    finish();
    await room.opened();
    room.run(1);
    expect([room.battle.ticks, room.battle.peer("ann").state]).toEqual([1, "disconnected"]);
  });
});

describe("an absent seat", () => {
  test("is given up when its own grace period is over, and the match goes on", () => {
    const room = playing();
    for (const peer of ["bob", "cat", "dan"]) room.come(peer);
    room.drop("bob");
    room.drop("dan");
    room.run(1);
    room.drop("cat");
    room.comeBack("dan");
    room.run(GRACE - 2);
    expect(room.seated()).toEqual(["ann", "bob", "cat", "dan"]);
    room.run(1);
    expect(room.seated()).toEqual(["ann", "cat", "dan"]);
    room.run(1);
    expect([room.seated(), room.match]).toEqual([["ann", "dan"], 1]);
    expectToPlayOut(room);
  });

  test.each([
    ["a lobby", () => open({ quorum: 9 })],
    ["an interval", () => decided({ intervalSeconds: 5 })],
  ])("changes nothing else in %s", (_, reach) => {
    const room = reach();
    const { startsIn, battle } = room;
    room.come("bob");
    room.drop("bob");
    room.run(GRACE);
    expect([room.seated().includes("bob"), room.battle === battle]).toEqual([false, true]);
    expect(room.startsIn).toBeCloseTo(startsIn && startsIn - GRACE / 10);
  });

  test.each([
    [GRACE - 1, 4],
    [GRACE, 7],
  ])("that had been held for %i ticks is one of %i kept for a shared address", (ticks, kept) => {
    const room = open();
    const peers = [..."abcdefg"];
    for (const peer of peers) room.come(peer, null, { address: "shared" });
    room.run(ticks);
    peers.forEach(room.drop);
    room.come("newcomer");
    expect(room.seated()).toHaveLength(kept + 1);
  });

  test("past its address's share goes to a newcomer, the longest absent first", () => {
    const room = open({ seats: 4, quorum: 4, lobbySeconds: 9 });
    for (const peer of ["a", "b", "c", "d"]) room.come(peer, null, { address: "shared" });
    for (const peer of ["c", "a"]) room.drop(peer);
    expect([room.hasFreeSeat, room.come("eve").reason]).toEqual([false, "overCapacity"]);
    room.drop("b");
    expect([room.hasFreeSeat, room.come("eve").ok]).toEqual([true, true]);
    expect(room.seated()).toEqual(["a", "b", "d", "eve"]);
  });
});

const cluster = { hold() {} };

test.each([
  ["EMPTY", undefined, "ended", "the room has closed"],
  ["SHUT_DOWN", undefined, "ended", "the server has shut down"],
  ["SHUT_DOWN", cluster, "moved", "the server has shut down"],
  ["LEASE_LOST", cluster, "moved", "the battle goes on in another process"],
])(
  "on %s a room stops its battle, and tells its clients whether to come back",
  (type, cluster, code, reason) => {
    let cleanups = 0;
    const room = playing({ cluster, onBattle: () => () => cleanups++ });
    const { ticks } = room.battle;
    room.send({ type });
    room.send({ type: "EMPTY" });
    room.run(1);
    expect([room.closings, room.hasMoved]).toEqual([[[code, reason]], code === "moved"]);
    expect([room.battle.state, room.battle.ticks, cleanups]).toEqual(["ended", ticks, 1]);
  },
);

test("an error ends a room for good, even in a cluster", () => {
  const room = open({ cluster, step: () => JSON.parse("{") });
  room.run(2);
  expect(room.closings).toEqual([["ended", "the battle met an error"]]);
});

describe("a checkpoint of release 0.1.0", () => {
  function resume(phase) {
    const room = open({}, readFileSync(new URL(`fixtures/0.1.0-${phase}.checkpoint`, import.meta.url)));
    expect([room.seated(), room.battle.peer("ann").state]).toEqual([["ann", "bob"], "disconnected"]);
    return room;
  }

  test("from a lobby waits for its players again", () => {
    const room = resume("lobby");
    room.run(2 * LOBBY);
    ok(room.comeBack("ann"));
    expectStartAfterCountdown(room);
  });

  test("from a fight is played out", () => {
    const room = resume("playing");
    ok(room.comeBack("ann"));
    expect([room.battle.peer("ann").state, room.battle.units().length]).toEqual(["commanding", 5]);
    expectToPlayOut(room);
  });

  test("from an interval waits for what was left of it", () => {
    expectNextMatchIn(resume("interval"), INTERVAL - 2, 2);
  });
});

const act = fc.record({
  kind: fc.constantFrom("come", "come", "move", "drop", "return", "leave", "wait", "wait", "failOver"),
  peer: fc.constantFrom("ann", "bob", "__proto__"),
  side: fc.constantFrom("attacker", "defender", null),
  troop: fc.constantFrom(undefined, "cavalry"),
  ticks: fc.integer({ min: 1, max: 25 }),
});

test("seats and peers agree through any comings, goings, matches and checkpoints", () => {
  const property = fc.property(
    fc.boolean(),
    fc.array(act, { maxLength: 40, size: "max" }),
    (aiCaptains, acts) => {
      const battle = { mode: "captain", tickRate: 10, captain: { ...captain, aiCaptains, roundSeconds: 2 } };
      let room = open({ battle });
      const connected = new Set();
      for (const { kind, peer, side, troop, ticks } of acts) {
        const seat = room.seating.seats.get(peer);
        if (kind === "come" && !seat && room.come(peer, side, { troop }).ok) connected.add(peer);
        if (kind === "move" && connected.has(peer))
          expect(room.seating.move(seat, { side, troop })).toEqual({ ok: true });
        if (kind === "drop" && connected.delete(peer)) room.drop(peer);
        if (kind === "return" && seat && connected.add(peer)) ok(room.comeBack(peer));
        if (kind === "leave" && connected.delete(peer)) room.seating.remove(peer);
        if (kind === "wait") room.run(ticks);
        if (kind === "wait" && ticks >= GRACE) expect(new Set(room.seated())).toEqual(connected);
        if (kind === "failOver") {
          // With everyone absent, a lobby has no quorum to count down for.
          const before = [
            room.seating.seats,
            room.match,
            room.battle.state === "lobby" ? null : room.startsIn,
          ];
          room = open({ battle }, room.checkpoint());
          expect([room.seating.seats, room.match, room.startsIn]).toEqual(before);
          connected.clear();
        }
        const sided = [...room.seating.seats.values()].filter((held) => held.side !== null);
        const people = room.battle.peers().filter(({ ai }) => !ai);
        expect(new Map(people.map(({ id, side, state }) => [id, [side, state !== "disconnected"]]))).toEqual(
          new Map(sided.map(({ peer, side }) => [peer, [side, connected.has(peer)]])),
        );
        expect([[...connected].filter((held) => !room.seating.seats.has(held)), room.closings]).toEqual([
          [],
          [],
        ]);
        const isTimed = room.battle.state === "lobby" ? connected.size > 0 : room.battle.match().over;
        expect(room.startsIn !== null).toBe(isTimed);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
