import { EventEmitter } from "node:events";
import { matchMaker } from "@colyseus/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clientAddress, networkOf } from "../../hosts/server/client-address.ts";
import { ok } from "../battles.ts";
import { commanding, hostRooms, until } from "./hosting.ts";

const define = hostRooms();
const TINY = { mode: "captain", captain: { botsPerSide: 2 } };
const absentOf = (room) => room.battles[0].peers().filter(({ state }) => state === "disconnected");
const from = (address) => ({ "x-forwarded-for": address });

async function dropAll(room, clients) {
  const left = room.metrics.clients - clients.length;
  for (const client of clients) (client.disconnect ?? (() => client.socket.close()))();
  await until(() => room.metrics.clients === left);
}

const joinMany = (room, count) =>
  Promise.all(Array.from({ length: count }, () => room.join({ side: "attacker" })));

test.each([
  ["reconnecting", (room, ann) => (ann.disconnect(), room.join({ ticket: ann.ticket }))],
  [
    "leaving and joining again",
    async (room, ann) => {
      ann.leave();
      await until(() => !room.battles[0].peer(ann.peer));
      return room.join({ side: "attacker" });
    },
  ],
])("%s does not clear a debt for previews", async (_, comeBack) => {
  const room = define({ battle: TINY });
  const [ann] = await joinMany(room, 2);
  await commanding(ann);
  // By the server's clock, this one preview takes a minute.
  const now = performance.now.bind(performance);
  const { preview } = room.battles[0];
  room.battles[0].preview = (...request) => {
    const late = vi.spyOn(performance, "now").mockImplementationOnce(() => now() + 60_000);
    onTestFinished(() => late.mockRestore());
    return preview(...request);
  };
  const move = { type: "move", to: { x: 9, y: 9 } };
  ok(await ann.preview(move));
  expect(await (await comeBack(room, ann)).preview(move)).toMatchObject({ reason: "rateLimited" });
});

describe("absent seats", () => {
  test("of a client that connects and drops over and over fill no room", async () => {
    const room = define({ battle: TINY, seats: 10, maxRooms: 2 });
    for (let turn = 0; turn < 25; turn++)
      await dropAll(room, [await room.joinBare({ side: "attacker" }, from(`192.0.2.${turn}`))]);
    await room.join({ side: "defender" });
    expect([room.metrics.rooms, absentOf(room).length]).toEqual([1, 4]);
  });

  test("that fill a room at one stroke give way to a newcomer", async () => {
    const room = define({ battle: TINY, seats: 6, maxRooms: 1 });
    await dropAll(room, await joinMany(room, 6));
    await room.join();
    expect(absentOf(room)).toHaveLength(3);
  });

  test("are counted for each address that a trusted proxy names", async () => {
    const room = define({ battle: TINY, proxies: 1 });
    for (let turn = 0; turn < 12; turn++)
      await dropAll(room, [
        await room.joinBare({ side: "attacker" }, from(`10.0.0.${turn}, 192.0.2.${turn % 2}`)),
      ]);
    await room.join();
    expect(absentOf(room)).toHaveLength(8);
  });
});

test("reservations that are never used lock nobody out, and cancel only their own address's", async () => {
  const room = define({ battle: TINY, seats: 3, maxRooms: 1, proxies: 1 });
  const ann = await room.join({ side: "attacker" });
  const honest = await room.reserve({}, from("192.0.2.1"));
  const flood = [];
  for (let count = 0; count < 30; count++) flood.push(await room.reserve({}, from("192.0.2.2")));
  const isKept = ({ roomId, sessionId }) => matchMaker.getLocalRoomById(roomId).hasReservedSeat(sessionId);
  expect([isKept(honest), flood.filter(isKept).length]).toEqual([true, 11]);
  ann.disconnect();
  expect((await room.join({ ticket: ann.ticket })).peer).toBe(ann.peer);
  await room.join();
});

test("an address is read past trusted proxies only, and an IPv6 household is one", () => {
  expect(
    [0, 1, 2].map((proxies) => clientAddress("::ffff:10.0.0.1", "1.1.1.1, [2001:db8::1]:80", proxies)),
  ).toEqual(["10.0.0.1", "2001:db8::1", "1.1.1.1"]);
  expect(clientAddress("10.0.0.1", "unknown", 1)).toBe("10.0.0.1");
  expect(networkOf("2001:db8::1")).toBe(networkOf("2001:0DB8:0:0:9:8:7:6"));
  expect(networkOf("2001:db8::1")).not.toBe(networkOf("2001:db8:0:1::1"));
});

test("authenticate sees a browser's cookies only from the server's own page, or one that is named", async () => {
  let seen;
  const authenticate = ({ headers, req }) => {
    seen = [headers.get("cookie"), headers.get("authorization"), req?.headers.get("cookie")];
    return {};
  };
  const room = define({ battle: TINY, authenticate, origins: ["https://play.example/game"] });
  const sent = { cookie: "session=1", authorization: "Basic YTpi" };
  const seenFrom = async (origin) => (await room.reserve({}, origin ? { ...sent, origin } : sent), seen);
  for (const origin of [undefined, room.url, "https://play.example"])
    expect(await seenFrom(origin)).toEqual([sent.cookie, sent.authorization, sent.cookie]);
  for (const origin of ["https://other.example", "http://play.example", "null"])
    expect(await seenFrom(origin)).toEqual([null, null, undefined]);
});

test("a transport whose sockets do not say how much is unsent is refused", async () => {
  const room = define({ battle: TINY });
  const { roomId } = await room.reserve();
  const client = { sessionId: "s", ref: new EventEmitter() };
  await expect(matchMaker.getLocalRoomById(roomId).onJoin(client, {})).rejects.toThrow(
    /cannot run on \w+; use the WebSocketTransport of @colyseus\/ws-transport/,
  );
});
