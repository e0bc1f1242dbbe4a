import { Protocol } from "@colyseus/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Closed } from "../../hosts/client/index.ts";
import { ok } from "../battles.ts";
import { closing, commanding, hostRooms, selfOf, until } from "./hosting.ts";

const define = hostRooms();
const asBytes = (ask) =>
  Buffer.concat([Uint8Array.of(Protocol.ROOM_DATA_BYTES, 0), Buffer.from(JSON.stringify(ask))]);

test("a malformed or oversized order is refused with its cause, and the client plays on", async () => {
  const ann = await define().join({ side: "attacker" });
  await commanding(ann);
  expect(await ann.order({ type: "move", to: { x: "far" } })).toMatchObject({
    reason: "invalid",
    message: expect.stringContaining("to.x"),
  });
  expect(await ann.order({ type: "shape", shape: "x".repeat(20_000) })).toMatchObject({
    reason: "overLimit",
    message: expect.stringContaining("4096 bytes"),
  });
  expect(await ann.send("x".repeat(100_000))).toMatchObject({ reason: "overLimit" });
  expect(await ann.send("hello")).toMatchObject({ reason: "invalid" });
  ok(await ann.order({ type: "advance" }));
  expect(ann.links).toEqual([{ state: "connected" }]);
});

test("the room refuses an oversized message from a client that does not check", async () => {
  const { socket, heard } = await define().joinBare({});
  socket.send(asBytes({ type: "host", id: 1, data: "x".repeat(5000) }));
  await until(() => heard.some((bytes) => bytes.includes("limit of 4096 bytes")));
  socket.close();
});

test("a message cannot speak for another peer, or order their troops", async () => {
  const room = define({ quorum: 3 });
  const [ann, bob] = [await room.join({ side: "attacker" }), await room.join({ side: "attacker" })];
  const eve = await room.joinBare({ side: "defender" });
  await commanding(ann);
  const [squad] = selfOf(ann).squads;
  expect(await bob.order({ type: "charge", squads: [squad] })).toMatchObject({ reason: "notOwner" });
  eve.socket.send(asBytes({ type: "order", id: 1, peer: ann.peer, order: { type: "charge" } }));
  await until(() => eve.heard.some((bytes) => bytes.includes('unknown field "peer"')));
  expect(room.battles[0].squad(squad).order).toBeNull();
  await expect(room.join({ name: "x".repeat(65) })).rejects.toThrow(/name: past the limit/);
  eve.socket.close();
});

test("a client that keeps sending rubbish is dropped with a reason, and the others play on", async () => {
  const room = define();
  const ann = await room.join({ side: "attacker" });
  const rubbish = fc
    .tuple(fc.integer({ min: 9, max: 24 }), fc.uint8Array({ minLength: 1 }))
    .map(([code, rest]) => Uint8Array.of(code, ...rest));
  const endlessType = Uint8Array.of(Protocol.ROOM_DATA, 0xdb, 0xff, 0xff, 0xff, 0x7f);
  for (const seed of [1, 2, 3]) {
    const { socket, closed, peer } = await room.joinBare({ side: "defender" });
    for (const bytes of [endlessType, "", ...fc.sample(rubbish, { seed, numRuns: 30 })]) socket.send(bytes);
    expect(await closed).toEqual({ code: Closed.misbehaved, reason: expect.stringContaining("invalid") });
    expect(room.battles[0].peer(peer)).toBeUndefined();
  }
  await commanding(ann);
  ok(await ann.order({ type: "advance" }));
});

test("a flood is refused, then dropped, and previews have a lower rate limit", async () => {
  const ann = await define().join({ side: "attacker" });
  await commanding(ann);
  const move = { type: "move", to: { x: 9, y: 9 } };
  const previews = await Promise.all(Array.from({ length: 40 }, () => ann.preview(move)));
  expect(previews[0].ok).toBe(true);
  expect(previews.filter(({ reason }) => reason === "rateLimited").length).toBeGreaterThan(20);
  expect(ann.links.at(-1).state).toBe("connected");
  const orders = await Promise.all(Array.from({ length: 500 }, () => ann.order(move)));
  expect(orders.filter((result) => result.ok).length).toBeLessThan(40);
  expect(await closing(ann)).toMatchObject({
    code: Closed.misbehaved,
    reason: expect.stringContaining("rateLimited"),
  });
});

test("a client that stops reading is dropped once a megabyte waits for it, and keeps its place", async () => {
  // Long replies fill the system's own buffers quickly.
  const room = define({ onMessage: () => "x".repeat(400_000) });
  const { socket, peer } = await room.joinBare({ side: "attacker" });
  socket.pause();
  const asking = setInterval(() => socket.send(asBytes({ type: "host", id: 1, data: null })), 25);
  await until(() => room.logged.some(({ message }) => message === "client dropped: it stopped reading"));
  clearInterval(asking);
  expect([room.battles[0].peer(peer).state, room.metrics.clients]).toEqual(["disconnected", 0]);
  socket.terminate();
});

test("an error in one room ends that room with a reason, and leaves the others running", async () => {
  const doomed = new Set();
  const room = define({
    seats: 1,
    step(battle) {
      if (doomed.has(battle)) throw new Error("a secret path");
      battle.tick();
    },
  });
  const [ann, bob] = [await room.join({ side: "attacker" }), await room.join({ side: "attacker" })];
  doomed.add(room.battles[0]);
  expect(await closing(ann)).toMatchObject({ code: Closed.ended, reason: "the battle met an error" });
  expect(room.logged.find(({ message }) => message === "room failed").err.message).toBe("a secret path");
  const { tick } = bob.mirror;
  await until(() => bob.mirror.tick > tick + 10);
  expect(room.metrics).toMatchObject({ rooms: 1, failedRooms: 1 });
});
