import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Closed } from "../../hosts/client/index.ts";
import { readRecording, record, Replay } from "../../hosts/node/index.ts";
import { battleRoom } from "../../hosts/server/index.ts";
import { gap, ok } from "../battles.ts";
import { closing, commanding, hostRooms, player, selfOf, troopsOf, until } from "./hosting.ts";

const define = hostRooms();

test("forty clients play a match within 5 cm of the server, a 41st spectates, and the recording replays", async () => {
  const truth = new Map();
  const written = [];
  let last;
  const room = define({
    battle: {
      mode: "captain",
      combat: "builtin",
      captain: {
        teamCap: 20,
        rounds: 1,
        deploymentSeconds: 2,
        roundSeconds: 10,
        grounds: {
          attacker: { at: { x: 0, y: 0 }, facing: { x: 0, y: 1 } },
          defender: { at: { x: 0, y: 25 }, facing: { x: 0, y: -1 } },
        },
      },
    },
    quorum: 41,
    lobbySeconds: 1,
    intervalSeconds: 1,
    speed: 5,
    onBattle(battle, { match }) {
      if (match > 1) return;
      record(battle, { write: (bytes) => written.push(bytes.slice()) });
      battle.ticks$.subscribe((tick) => {
        if (tick % 3 === 0)
          truth.set(tick, new Map(battle.units().map(({ id, position }) => [id, position])));
      });
      return () => (last = { hash: battle.hash(), ticks: battle.ticks, match: battle.match() });
    },
  });
  const sides = Array.from({ length: 40 }, (_, index) => (index % 2 ? "attacker" : "defender"));
  const captains = await Promise.all(sides.map((side) => room.join({ side })));
  const extra = await room.join({ side: "attacker" });
  expect(new Set([...captains, extra].map((client) => client.ticket.room)).size).toBe(1);

  const tallies = [...captains, extra].map((client, index) => {
    const tally = { frames: 0, most: 0, worst: 0, miscounts: 0, intents: new Set(), orders: new Set() };
    const side = sides[index];
    let latest = 0;
    const watching = client.frames$.subscribe((tick) => {
      if (tick < latest) return watching.unsubscribe();
      latest = tick;
      const units = client.mirror.units();
      tally.frames++;
      tally.most = Math.max(tally.most, units.length);
      tally.miscounts += Number(units.length !== truth.get(tick).size);
      for (const { id, position, intent, side } of units) {
        tally.worst = Math.max(tally.worst, gap(position, truth.get(tick).get(id)));
        if (intent) tally.intents.add(side);
      }
      for (const squad of client.mirror.orders.keys()) tally.orders.add(client.mirror.squads.get(squad).side);
    });
    return { tally, side };
  });
  await until(() => captains.every((client) => selfOf(client).state === "commanding"));
  for (const result of await Promise.all(captains.map((client) => client.order({ type: "charge" }))))
    ok(result);
  expect(selfOf(extra).state).toBe("spectating");
  expect(await extra.order({ type: "charge" })).toMatchObject({ ok: false });

  await until(() => last);
  for (const { tally, side } of tallies) {
    expect(tally).toMatchObject({ most: 1040, miscounts: 0 });
    expect(tally.frames).toBeGreaterThan(150);
    expect(tally.worst).toBeLessThan(0.05);
    expect([[...tally.intents], [...tally.orders]]).toEqual(side ? [[side], [side]] : [[], []]);
  }
  expect(last.match.over).toBe(true);
  expect(last.match.survivors.attacker).toBeLessThan(500);
  expect(extra.events).toContainEqual(expect.objectContaining({ type: "match.ended" }));

  const replay = new Replay(await readRecording(Buffer.concat(written)));
  while (replay.advance());
  expect([replay.battle.ticks, replay.battle.hash(), replay.divergence]).toEqual([
    last.ticks,
    last.hash,
    undefined,
  ]);
});

describe("a room", () => {
  test("follows a finished match with another, in which everyone has their side again", async () => {
    const captain = { botsPerSide: 4, rounds: 1, deploymentSeconds: 0, roundSeconds: 1 };
    const room = define({ battle: { mode: "captain", seed: 7, captain }, intervalSeconds: 1, speed: 4 });
    const ann = await room.join({ side: "defender", name: "Ann" });
    await until(() => room.battles.length > 1 && ann.mirror.status.state === "fighting");
    expect(room.battles.slice(0, 2).map(({ settings }) => settings.seed)).toEqual([7, 8]);
    expect(selfOf(ann)).toMatchObject({ side: "defender", name: "Ann", state: "commanding" });
    expect(troopsOf(ann)).toHaveLength(5);
  });

  test("starts afresh for a person who would otherwise watch nobody play", async () => {
    const room = define({ speed: 4 });
    const ann = await room.join();
    await until(() => ann.mirror.status.state === "fighting");
    expect(await ann.order({ type: "stop" })).toMatchObject({ reason: "noAuthority" });
    ok(await ann.enter("attacker", { troop: "cavalry", name: "Ann" }));
    await commanding(ann);
    expect(troopsOf(ann).every((unit) => unit.mounted)).toBe(true);
    ok(await ann.enter(null));
    await until(() => !selfOf(ann) && ann.mirror.orders.size === 0);
  });

  test.each(["attacker", null])(
    "keeps its lobby open until one who is choosing enters as %s",
    async (side) => {
      const room = define({ speed: 4 });
      const ann = await room.join({ choosing: true });
      await until(() => room.battles[0].ticks > 30);
      expect(room.battles[0].state).toBe("lobby");
      ok(await ann.enter(side));
      await until(() => room.battles[0].state !== "lobby");
    },
  );

  test("in open mode gives a player the squads that the host hands over", async () => {
    const room = define({
      battle: {},
      onBattle(battle) {
        battle.createSquad({ id: "pikes", side: "blue", at: { x: 0, y: 0 }, size: 20 });
        battle.requests$.subscribe(({ request }) => {
          if (request.type === "join" && request.side === "blue") battle.setOwner("pikes", request.peer);
        });
      },
    });
    const ann = await room.join({ side: "blue" });
    ok(await ann.order({ type: "move", to: { x: 0, y: 9 } }));
  });

  test("tells one who is over the cap why they spectate", async () => {
    const room = define({ battle: { mode: "captain", captain: { teamCap: 1 } }, quorum: 3 });
    await room.join({ side: "attacker" });
    const late = await room.join({ side: "attacker" });
    await until(() => late.events.some(({ message }) => /spectator.*full/.test(message)));
  });

  test("runs enlisted mode, with the rank that the host gives, until one side has fallen", async () => {
    const room = define({
      battle: { mode: "enlisted" },
      quorum: 2,
      intervalSeconds: 0,
      speed: 4,
      authenticate: ({ token }) => (token === "officer" ? { enlistment: { tier: 7, retinue: 5 } } : {}),
      enlist: () => ({ tier: 2 }),
      onBattle(battle) {
        battle.createSquad({ side: "crown", at: { x: 0, y: 0 }, size: 20 });
        battle.createSquad({ id: "foe", side: "rebels", at: { x: 0, y: 80 }, size: 2 });
      },
    });
    const officer = await room.join({ side: "crown", auth: "officer" });
    const recruit = await room.join({ side: "crown" });
    expect([officer.sides, officer.axes]).toEqual([["crown", "rebels"], "yDown"]);
    await commanding(officer);
    await until(() => selfOf(recruit).state === "inRanks" && troopsOf(officer).length === 6);
    ok(await officer.order({ type: "advance" }));
    expect(await recruit.order({ type: "charge" })).toMatchObject({ reason: "noAuthority" });
    for (const unit of room.battles[0].squad("foe").members) ok(room.battles[0].kill(unit));
    await until(() => room.battles.length === 2);
  });

  test("previews an order without giving it, and passes the host's own messages on", async () => {
    const room = define({ onMessage: (_battle, peer, data) => ({ peer, data }) });
    const ann = await room.join({ side: "attacker" });
    await commanding(ann);
    const { squads } = ok(await ann.preview({ type: "move", to: { x: 40, y: 0 }, files: 11 }));
    expect(squads[0].slots).toHaveLength(11);
    expect(room.battles[0].squad(squads[0].squad).order).toBeNull();
    expect(await ann.send([1])).toEqual({ ok: true, reply: { peer: ann.peer, data: [1] } });
  });

  test("names a wrong option when it is defined", () => {
    expect(() => battleRoom({ battle: {}, qourum: 2 })).toThrow(/qourum.*quorum/);
    expect(() => battleRoom({ battle: { mode: "captian" } })).toThrow(/mode.*captain/);
    expect(() => battleRoom({ battle: {}, quorum: 5, seats: 4 })).toThrow(/quorum: must not be above seats/);
  });
});

describe("a seat", () => {
  test("is kept through a dropped connection, and comes back only to its ticket", async () => {
    const room = define();
    const ann = await room.join({ side: "attacker", name: "Ann" });
    await commanding(ann);
    ann.disconnect();
    await until(() => room.battles[0].peer(ann.peer).state === "disconnected");

    const guess = { room: ann.ticket.room, token: ann.peer };
    await expect(room.join({ ticket: guess })).rejects.toMatchObject({ code: Closed.refused });
    await expect(room.join({ side: "Attacker" })).rejects.toThrow(/"Attacker" is not known.*attacker/);
    const namesake = await room.join({ name: "Ann" });
    expect(namesake.peer).not.toBe(ann.peer);

    const back = await room.join({ ticket: ann.ticket });
    expect([back.peer, selfOf(back).state, troopsOf(back).length]).toEqual([ann.peer, "commanding", 11]);
    const otherWindow = await room.join({ ticket: ann.ticket });
    expect(await closing(back)).toMatchObject({ code: Closed.replaced });
    ok(await otherWindow.order({ type: "advance" }));
    otherWindow.leave();
    await until(() => !room.battles[0].peer(ann.peer));
  });

  test("is given up after the grace period, and the last one takes the room with it", async () => {
    const room = define({ battle: { mode: "captain", captain: { graceSeconds: 0.2 } } });
    const [ann, bob] = [await room.join({ side: "attacker" }), await room.join()];
    ann.disconnect();
    await until(() => !room.battles[0].peer(ann.peer));
    await expect(room.join({ ticket: ann.ticket })).rejects.toThrow(/given up/);
    bob.disconnect();
    await until(() => room.metrics.rooms === 0);
    expect([room.battles[0].state, room.metrics.clients]).toEqual(["ended", 0]);
  });

  test("goes by the host's authentication, whose accounts cannot be doubled or swapped", async () => {
    const room = define({
      authenticate: ({ token }) =>
        token?.startsWith("key-") ? { peer: token.slice(4), name: "Sworn" } : false,
    });
    await expect(room.join({ side: "attacker" })).rejects.toThrow(
      /authentication was given no token.*"auth"/,
    );
    await expect(room.join({ auth: "guess" })).rejects.toThrow(/did not accept the token/);
    expect(room.battles).toEqual([]);
    const ann = await room.join({ side: "attacker", auth: "key-__proto__", name: "Other" });
    expect(selfOf(ann)).toMatchObject({ id: "__proto__", name: "Sworn" });
    await expect(room.join({ side: "attacker", auth: "key-__proto__" })).rejects.toThrow(
      /already has a seat/,
    );
    await expect(room.join({ ticket: ann.ticket, auth: "key-bob" })).rejects.toThrow(/not known/);
  });

  test("in a full room still waits for its holder, while newcomers get other rooms up to the cap", async () => {
    const room = define({ seats: 1, maxRooms: 2 });
    const ann = await room.join({ side: "attacker" });
    ann.disconnect();
    const bob = await room.join({ side: "attacker" });
    expect(bob.ticket.room).not.toBe(ann.ticket.room);
    await expect(room.join({ room: ann.ticket.room })).rejects.toMatchObject({ code: Closed.full });
    await expect(room.join()).rejects.toThrow(/limit of 2 rooms/);
    expect((await room.join({ ticket: ann.ticket })).peer).toBe(ann.peer);
  });
});

describe("a client that cannot join", () => {
  test.each(["127.0.0.1:2567", "localhost:2567"])("is shown what %s lacks", async (url) => {
    await expect(player(url)).rejects.toThrow(`"${url}" is not a full address; give one such as http://`);
  });

  test("is told at which address nobody answers", async () => {
    const gone = createServer().listen(0, "127.0.0.1");
    await once(gone, "listening");
    const url = `http://127.0.0.1:${gone.address().port}`;
    await once(gone.close(), "close");
    await expect(player(url)).rejects.toThrow(`no server answers at ${url} (ECONNREFUSED)`);
  });

  test.each([
    ["stalls", () => undefined, /WebSocket to ws:.* did not open \(no answer in 2 s\)/],
    [
      "is refused",
      (socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"),
      /WebSocket to ws:.* did not open \(.+\); check/,
    ],
  ])("is told when the WebSocket's handshake %s", async (_, answer, message) => {
    const reservation = JSON.stringify({ name: "battle", processId: "p", roomId: "r", sessionId: "s" });
    const server = createServer((_request, response) =>
      response.setHeader("content-type", "application/json").end(reservation),
    ).on("upgrade", (_request, socket) => {
      onTestFinished(() => void socket.destroy());
      answer(socket);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const ticket = { room: "r", token: "t" };
    await expect(player(`http://127.0.0.1:${server.address().port}`, { ticket })).rejects.toThrow(message);
  });

  test("gets the room's reason, and nothing on the console", async () => {
    const warn = vi.spyOn(console, "warn");
    onTestFinished(() => warn.mockRestore());
    const room = define({ speed: 4 });
    await room.join();
    await expect(room.join({ side: "nobody's" })).rejects.toThrow(/is not known/);
    const { ticks } = room.battles[0];
    await until(() => room.battles[0].ticks > ticks + 60);
    expect(warn).not.toHaveBeenCalled();
  });
});
