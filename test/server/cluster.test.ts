import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { expect, onTestFinished, test } from "vitest";
import { answerProbes, battleRoom, joinCluster } from "../../hosts/server/index.ts";
import { ok } from "../battles.ts";
import { commanding, player, selfOf, troopsOf, until } from "./hosting.ts";
import { freePort, launch, MAIN, scenarioFile, serve, startRedis } from "./processes.ts";

const SECOND = 60;
const small = () => scenarioFile({ settings: { mode: "captain", captain: { teamCap: 2, botsPerSide: 20 } } });
const links = (client) => client.links.map(({ state }) => state);
const isBack = (client) => links(client).join() === "connected,reconnecting,connected";

async function playFor(client, seconds) {
  const { tick } = client.mirror;
  await until(() => client.mirror.tick >= tick + seconds * SECOND);
}

/** A way to Redis that can be cut. */
async function cableTo(redis) {
  let isCut = false;
  const sockets = [];
  const cable = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(redis.port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => near.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(cable.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void cable.close());
  return {
    url: `redis://127.0.0.1:${cable.address().port}`,
    mend: () => (isCut = false),
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** A room in the first process, one of whose two players came in through the second. */
async function playOn(scenario, firstRedis, otherRedis, others = 1) {
  const first = await serve(scenario, "--redis", firstRedis);
  const ann = await player(first.url, { side: "attacker" });
  const rest = await Promise.all(
    Array.from({ length: others }, () => serve(scenario, "--redis", otherRedis)),
  );
  const bob = await player(rest[0].url, { side: "defender" });
  expect(bob.ticket.room).toBe(ann.ticket.room);
  await Promise.all([ann, bob].map(commanding));
  await playFor(ann, 1.5);
  return { first, rest, ann, bob };
}

test("when a process is killed, exactly one other resumes its battle, and its players come back", async () => {
  const redis = await startRedis();
  const scenario = scenarioFile({ settings: { mode: "captain", captain: { teamCap: 20 } } });
  const { first, rest, ann, bob } = await playOn(scenario, redis.url, redis.url, 2);
  const holdings = () =>
    [ann, bob].map((client) => [
      selfOf(client).squads,
      troopsOf(client)
        .map(({ id }) => id)
        .sort(),
    ]);
  const before = holdings();
  expect(ann.mirror.units()).toHaveLength(1040);

  first.child.kill("SIGKILL");
  await until(() => links(ann).includes("reconnecting"));
  const lastSeen = ann.mirror.tick;
  await until(() => isBack(ann) && isBack(bob));
  expect(holdings()).toEqual(before);
  ok(await ann.order({ type: "advance" }));

  await playFor(ann, 1);
  const resumed = rest.flatMap((server) => server.logged("room resumed"));
  expect(resumed).toHaveLength(1);
  expect(lastSeen - resumed[0].tick).toBeLessThan(5 * SECOND);
  expect((await Promise.all(rest.map(({ health }) => health()))).map(({ rooms }) => rooms).sort()).toEqual([
    0, 1,
  ]);
});

test("players leave a frozen process for the one that takes its battle, and once thawed it runs no tick and sends newcomers on", async () => {
  const redis = await startRedis();
  const { first, rest, ann } = await playOn(small(), redis.url, redis.url);
  let lastSeen;
  ann.link$.subscribe(({ state }) => state === "reconnecting" && (lastSeen = ann.mirror.tick));
  first.child.kill("SIGSTOP");
  await until(() => isBack(ann) && rest[0].logged("room resumed").length > 0);
  // These wait in the frozen process's socket, and are the first things that it reads.
  const joins = [{ room: ann.ticket.room }, {}].map((options) => player(first.url, options));
  await playFor(ann, 0.5);
  first.child.kill("SIGCONT");
  for (const { ticket } of await Promise.all(joins)) expect(ticket.room).toBe(ann.ticket.room);
  await until(() => first.logged("room closed").length > 0);
  // A frame is sent on every third tick, and it may have been frozen in the middle of one.
  expect(first.logged("room closed")[0].tick - lastSeen).toBeLessThanOrEqual(3);
  ok(await ann.order({ type: "advance" }));
});

/** The first process is frozen, and the second has its battle. `lastSeen` is the last tick that it sent. */
async function freezeAndRescue(redis) {
  const { first, rest, ann, bob } = await playOn(small(), redis.url, redis.url);
  first.child.kill("SIGSTOP");
  await until(() => links(ann).includes("reconnecting"));
  const lastSeen = ann.mirror.tick;
  await until(() => isBack(ann) && isBack(bob));
  return { first, second: rest[0], ann, bob, lastSeen };
}

const ticksOf = async ({ url }) =>
  Number(/^musterline_tick_seconds_count (\d+)$/m.exec(await (await fetch(`${url}metrics`)).text())[1]);

test("a process that thaws while Redis is down runs no tick, and its rescuer plays on", async () => {
  const redis = await startRedis();
  const { first, ann, lastSeen } = await freezeAndRescue(redis);
  redis.child.kill("SIGKILL");
  await redis.exit;
  first.child.kill("SIGCONT");
  await playFor(ann, 4);
  expect((await ticksOf(first)) - lastSeen).toBeLessThanOrEqual(3);

  // A Redis that comes back empty does not give the room to the stale copy.
  await startRedis(redis.port);
  await until(() => first.logged("room closed").length > 0);
  expect(first.logged("room closed")[0].tick - lastSeen).toBeLessThanOrEqual(3);
  ok(await ann.order({ type: "advance" }));
  expect(isBack(ann)).toBe(true);
});

test("a process that thaws after the rescued room has closed does not revive it", async () => {
  const { first, second, ann, bob, lastSeen } = await freezeAndRescue(await startRedis());
  ann.leave();
  bob.leave();
  await until(() => second.logged("room closed").length > 0);
  first.child.kill("SIGCONT");
  await until(async () => (await first.health()).rooms === 0);
  expect(first.logged("room closed")[0].tick - lastSeen).toBeLessThanOrEqual(3);
});

test("a process that is cut off from Redis, and has no word from another, stops its battle", async () => {
  const redis = await startRedis();
  const cable = await cableTo(redis);
  const { first, rest, ann } = await playOn(small(), cable.url, redis.url);
  rest[0].child.kill("SIGSTOP");
  cable.cut();
  const { tick } = ann.mirror;
  await until(() => links(ann).includes("reconnecting") || ann.mirror.tick > tick + 5 * SECOND);
  expect(await ticksOf(first)).toBeLessThan(tick + 5 * SECOND);

  // Redis says that nobody took the room.
  cable.mend();
  await until(() => isBack(ann));
  ok(await ann.order({ type: "advance" }));
});

test("a room that closes while Redis is away is erased when it returns, and not resumed", async () => {
  const redis = await startRedis();
  const cable = await cableTo(redis);
  const server = await serve(small(), "--redis", cable.url);
  const ann = await player(server.url, { side: "attacker" });
  const isStored = async () => {
    const { exit, out } = launch("redis-cli", [
      "-p",
      `${redis.port}`,
      "exists",
      `musterline:room:${ann.ticket.room}`,
    ]);
    await exit;
    return out[0] === "1";
  };
  await until(isStored);
  cable.cut();
  ann.leave();
  await until(async () => (await server.health()).clients === 0);
  cable.mend();
  await until(async () => !(await isStored()));
  expect(server.logged("room resumed")).toEqual([]);
});

test("a battle goes on, in one place, while its process is cut off from Redis and while Redis is dead", async () => {
  const redis = await startRedis();
  const cable = await cableTo(redis);
  const { first, rest, ann } = await playOn(small(), cable.url, redis.url);

  cable.cut();
  await playFor(ann, 5);
  expect(await first.health()).toMatchObject({ ok: true, redis: "away" });
  await expect(player(first.url, {})).rejects.toThrow(/try again/);

  redis.child.kill("SIGKILL");
  await redis.exit;
  await playFor(ann, 4);
  ok(await ann.order({ type: "advance" }));
  cable.mend();
  await startRedis(redis.port);
  await until(async () => (await first.health()).redis === "connected");
  await until(() => player(rest[0].url, { room: ann.ticket.room }).catch(() => false));
  expect([links(ann), rest[0].logged("room resumed")]).toEqual([["connected"], []]);

  // Its checkpoints have begun again, so a shutdown hands the battle on with nothing lost.
  first.child.kill("SIGTERM");
  expect(await first.exit).toBe(0);
  await until(() => isBack(ann));
  expect(rest[0].logged("room resumed")[0].tick).toBe(first.logged("room closed")[0].tick);
});

test.each([false, true])(
  "a host's own Colyseus server resumes another's battle, and answers probes (middleware: %s)",
  async (withMiddleware) => {
    const redis = await startRedis();
    const first = await serve(small(), "--redis", redis.url);
    const ann = await player(first.url, { side: "attacker" });
    const port = await freePort();
    const address = `http://127.0.0.1:${port}`;
    const cluster = await joinCluster({ redis: redis.url, address });
    const server = new Server({
      ...cluster.serverOptions,
      transport: new WebSocketTransport(),
      express: withMiddleware ? (app) => void app.use(answerProbes) : undefined,
      greet: false,
      gracefullyShutdown: false,
    });
    const opened = [];
    server.define(
      "battle",
      battleRoom({ battle: { mode: "captain" }, cluster, onBattle: (_, info) => opened.push(info) }),
    );
    server.onShutdown(() => cluster.close());
    await server.listen(port, "127.0.0.1");
    onTestFinished(() => server.gracefullyShutdown(false));
    await commanding(ann);

    first.child.kill("SIGTERM");
    await until(() => isBack(ann));
    const { room } = ann.ticket;
    expect([opened, troopsOf(ann).length]).toEqual([[{ room, match: 1, resumed: true }], 11]);
    expect(await (await fetch(`${address}/musterline/rooms/${room}`)).text()).toBe(room);
    // A player cannot make it promise to leave a dead process's room alone.
    expect((await fetch(`${address}/musterline/rooms/other`, { method: "POST" })).status).toBe(404);
  },
);

test("a Redis that turns the server away is an error at the start, which does not show the password", async () => {
  const { port } = await startRedis();
  await launch("redis-cli", ["-p", `${port}`, "config", "set", "requirepass", "right"]).exit;
  const { exit, err } = launch(process.execPath, [
    MAIN,
    "serve",
    "--port",
    "0",
    "--redis",
    `redis://:mistaken@127.0.0.1:${port}`,
  ]);
  expect(await exit).toBe(2);
  expect(err.join()).toMatch(`Redis at 127.0.0.1:${port} cannot be used (WRONGPASS`);
  expect(err.join()).not.toMatch("mistaken");
});
