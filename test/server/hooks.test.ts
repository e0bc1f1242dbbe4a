import { setImmediate as nextTurn } from "node:timers/promises";
import { ServerError } from "@colyseus/core";
import { map, merge } from "rxjs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Closed } from "../../hosts/client/index.ts";
import { awaitHook } from "../../hosts/server/room/hooks.ts";
import { ok } from "../battles.ts";
import { closing, commanding, hostRooms, troopsOf, until } from "./hosting.ts";

// Vitest fails the run on any uncaught error or unhandled rejection.
const define = hostRooms();
const throwing = () => {
  throw new Error("a secret path");
};
const rejecting = async () => throwing();
const FAULTS = [
  ["throws", throwing],
  ["rejects", rejecting],
];
const errorsOf = (room) =>
  room.logged.filter(({ err }) => err).map(({ message, err }) => [message, err.message]);
const SHORT = {
  mode: "captain",
  captain: { botsPerSide: 2, rounds: 1, deploymentSeconds: 0, roundSeconds: 1 },
};
const manyMatches = (options) => define({ battle: SHORT, intervalSeconds: 0, speed: 4, ...options });

function printed() {
  const error = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => error.mockRestore());
  return (text) => error.mock.calls.filter((call) => call.join().includes(text));
}

describe("onMessage", () => {
  test("is awaited, and holds up no other reply", async () => {
    let pay;
    const room = define({ onMessage: () => new Promise((resolve) => (pay = resolve)) });
    const ann = await room.join({ side: "attacker" });
    await commanding(ann);
    const paid = ann.send("gold");
    expect(await ann.enter("attacker", { troop: "dragons" })).toMatchObject({ reason: "invalid" });
    ok(await ann.order({ type: "advance" }));
    pay({ gold: 7 });
    expect(await paid).toEqual({ ok: true, reply: { gold: 7 } });
  });

  const circular = () => {
    const reply = {};
    return Object.assign(reply, { reply });
  };

  test.each([
    ...FAULTS,
    ["returns what cannot be sent", circular],
    ["forgets an await", () => ({ gold: rejecting() })],
  ])("that %s fails that message alone", async (_, onMessage) => {
    const room = define({ onMessage });
    const ann = await room.join({ side: "attacker" });
    expect(await ann.send(1)).toEqual({
      ok: false,
      reason: "wrongState",
      message: "the host's onMessage failed; the server's log says why",
    });
    expect(errorsOf(room)).toEqual([["onMessage failed", expect.any(String)]]);
    await commanding(ann);
    ok(await ann.order({ type: "advance" }));
  });
});

describe("onBattle", () => {
  test("is awaited before anyone joins a battle or it ticks, and so is the function that it returns", async () => {
    const seen = [];
    let finish;
    const room = manyMatches({
      async onBattle(battle, { match }) {
        if (match === 2) await new Promise((resolve) => (finish = resolve));
        else await nextTurn();
        seen.push([match, battle.ticks, battle.peers().length]);
        return () => seen.push(`ended ${match}`);
      },
    });
    const ann = await room.join({ side: "attacker" });
    await until(() => finish && ann.mirror.status.state === "lobby");
    const late = room.join({ side: "defender" });
    expect(await ann.order({ type: "stop" })).toMatchObject({ reason: "wrongState" });
    finish();
    await Promise.all([ann, await late].map(commanding));
    expect(seen.slice(0, 3)).toEqual([[1, 0, 0], "ended 1", [2, 0, 0]]);
  });

  test("may make the armies after it has waited", async () => {
    const room = define({
      battle: {},
      async onBattle(battle) {
        await nextTurn();
        battle.createSquad({ side: "blue", at: { x: 0, y: 0 }, size: 2 });
      },
    });
    expect((await room.join()).sides).toEqual(["blue"]);
  });

  test.each(FAULTS)(
    "that %s turns the first player away, and frees the room's place",
    async (_, onBattle) => {
      const room = define({ onBattle, maxRooms: 1 });
      for (let attempt = 0; attempt < 2; attempt++)
        await expect(room.join()).rejects.toThrow(/failed to open/);
      expect([errorsOf(room).length, errorsOf(room)[0][1], room.metrics.rooms]).toEqual([
        2,
        "a secret path",
        0,
      ]);
    },
  );

  test.each(FAULTS)("that %s for a later match ends that room", async (_, fault) => {
    const room = manyMatches({ onBattle: (_battle, { match }) => match > 1 && fault() });
    expect(await closing(await room.join({ side: "attacker" }))).toMatchObject({ code: Closed.ended });
    expect(errorsOf(room)).toEqual([["room failed", "a secret path"]]);
  });

  test.each(FAULTS)("whose function %s does not keep the next match from opening", async (_, fault) => {
    const room = manyMatches({ onBattle: () => fault });
    const ann = await room.join({ side: "attacker" });
    await until(() => room.battles.length > 1 && errorsOf(room).length > 0);
    expect([room.battles[0].state, errorsOf(room)[0][1]]).toEqual(["ended", "a secret path"]);
    await commanding(ann);
  });
});

test.each(FAULTS)(
  "an authenticate that %s is logged, and its error is not shown",
  async (_, authenticate) => {
    const room = define({ authenticate });
    await expect(room.join()).rejects.toThrow("authentication failed; the server's log says why");
    expect(errorsOf(room)).toEqual([["authenticate failed", "a secret path"]]);
  },
);

test("authenticate may give its own reason, or a whole account, but not a peer that is no name", async () => {
  const accounts = { whole: { peer: "ann", name: null, gold: 7n }, numbered: { peer: 17 } };
  const room = define({
    authenticate: ({ token }) => accounts[token] ?? Promise.reject(new ServerError(403, "banned")),
  });
  await expect(room.join()).rejects.toThrow("banned");
  expect((await room.join({ auth: "whole" })).peer).toBe("ann");
  await expect(room.join({ auth: "numbered" })).rejects.toThrow(/authentication failed/);
  expect(errorsOf(room)).toEqual([["authenticate failed", expect.stringContaining("authenticate().peer")]]);
});

test.each([
  ["throws", throwing, "a secret path"],
  ["is async", rejecting, "enlist returned a promise"],
])("an enlist that %s refuses that player alone", async (_, fault, cause) => {
  const enlist = ({ side }) => (side === "defender" ? fault() : { tier: 7 });
  const room = define({ battle: { mode: "enlisted" }, enlist });
  const ann = await room.join({ side: "attacker" });
  await expect(room.join({ side: "defender" })).rejects.toThrow("the host's enlist failed");
  expect(errorsOf(room)).toEqual([["enlist failed", expect.stringContaining(cause)]]);
  await until(() => troopsOf(ann).length > 0);
});

test("a step that returns a promise is refused by name", async () => {
  let isFaulty = false;
  const room = define({ step: (battle) => (isFaulty ? rejecting() : battle.tick()) });
  const ann = await room.join();
  isFaulty = true;
  expect(await closing(ann)).toMatchObject({ code: Closed.ended });
  expect(errorsOf(room)).toEqual([["room failed", expect.stringContaining("step returned a promise")]]);
});

test.each(FAULTS)("a log that %s harms nothing, and is reported once", async (_, write) => {
  const lines = printed();
  const room = define({ log: { info: write, warn: write, error: write } });
  await commanding(await room.join({ side: "attacker" }));
  expect(lines("log threw")).toHaveLength(1);
});

test("with no log, an error is printed once however often it happens", async () => {
  const lines = printed();
  const ann = await define({ log: undefined, onMessage: rejecting }).join();
  await Promise.all([ann.send(1), ann.send(2)]);
  expect(lines("onMessage failed")).toHaveLength(1);
});

test("the battle's own errors go to the room's log", async () => {
  const lines = printed();
  const room = define({
    log: undefined,
    onBattle: (battle) => void battle.on("squad.activated", vi.fn().mockImplementationOnce(throwing)),
  });
  await commanding(await room.join({ side: "attacker" }));
  expect(lines("a secret path")).toHaveLength(1);
});

test.each(FAULTS)("a subscriber in onBattle that %s is logged, and the room plays on", async (_, fault) => {
  const room = define({ onBattle: (battle) => void battle.requests$.subscribe(fault) });
  const ann = await room.join({ side: "attacker" });
  await commanding(ann);
  ok(await ann.order({ type: "advance" }));
  expect(room.logged.some(({ message }) => message.includes("a secret path"))).toBe(true);
});

test("a hook that never finishes fails by name", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const failure = expect(awaitHook("onBattle", new Promise(() => undefined))).rejects.toThrow(
    "onBattle did not finish within 10 s",
  );
  await vi.advanceTimersByTimeAsync(10_000);
  await failure;
});

test("a client goes on, and prints the fault once, when a subscriber to its streams fails", async () => {
  const lines = printed();
  const room = define({});
  const ann = await room.join({ side: "attacker" });
  let frames = 0;
  ann.frames$.pipe(map(String)).subscribe(throwing);
  ann.link$.subscribe(rejecting);
  ann.events$.subscribe({ complete: throwing });
  merge(ann.frames$, ann.events$).subscribe(throwing);
  ann.frames$.subscribe(() => frames++);
  await commanding(ann);
  await until(() => frames > 5);
  ok(await ann.order({ type: "advance" }));
  ann.leave();
  await until(() => lines("events$ threw: a secret path").length > 0);
  for (const name of ["frames$", "link$", "events$", "a combined stream"])
    expect(lines(`A subscriber to ${name} threw`)).toHaveLength(1);
});

test("a client refuses what JSON cannot hold, and never rejects", async () => {
  const ann = await define({}).join({ side: "attacker" });
  expect(await ann.send(1n)).toMatchObject({ ok: false, reason: "invalid" });
});
