import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { Closed } from "../../hosts/client/index.ts";
import { metricsAccess } from "../../hosts/server/serve/metrics-access.ts";
import { ok } from "../battles.ts";
import { closing, commanding, player, selfOf, troopsOf, until } from "./hosting.ts";
import { launch, MAIN, scenarioFile, scratch, serve } from "./processes.ts";

const small = () => scenarioFile({ settings: { mode: "captain", captain: { teamCap: 1, botsPerSide: 2 } } });

async function statusOf(url, headers, body?) {
  const options = {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...headers },
  };
  const [response] = await once(request(url, options).end(body), "response");
  return response.resume().statusCode;
}

test("one person commands among AI captains; the server reports, records and shuts down cleanly", async () => {
  const folder = join(scratch(), "matches");
  const server = await serve("--record", folder);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const ann = await player(server.url, { side: "attacker" });
  await until(() => selfOf(ann).state === "commanding" && ann.mirror.status.state === "deploying");
  expect([...ann.mirror.peers.values()].filter(({ ai }) => ai)).toHaveLength(39);
  ok(await ann.order({ type: "shape", shape: "wedge" }));

  expect(await server.health()).toEqual({ ok: true, rooms: 1, clients: 1 });
  const metrics = await (await fetch(`${server.url}metrics`)).text();
  const [, ticks] = /^musterline_tick_seconds_count (\d+)$/m.exec(metrics);
  expect(Number(ticks)).toBeGreaterThanOrEqual(180);
  expect(metrics).toContain(`musterline_tick_seconds_bucket{le="+Inf"} ${ticks}`);
  expect(server.logged("client joined")).toMatchObject([
    { room: ann.ticket.room, peer: ann.peer, side: "attacker" },
  ]);

  server.child.kill("SIGINT");
  expect(await server.exit).toBe(0);
  expect(await closing(ann)).toMatchObject({ code: Closed.ended, reason: "the server has shut down" });
  expect(server.err.join()).not.toContain(ann.ticket.token);
  const replay = launch(process.execPath, [MAIN, "replay", join(folder, readdirSync(folder)[0]), "--json"]);
  expect(await replay.exit).toBe(0);
  expect(JSON.parse(replay.out.join("")).ticks).toBe(server.logged("room closed")[0].tick);
});

test.each(["enlisted-field", "squad-drill"])(
  "a player of %s gets troops to order about",
  async (scenario) => {
    const server = await serve(scenario);
    const ann = await player(server.url, {});
    ok(await ann.enter(ann.sides[0]));
    await until(() => ann.mirror.status.state === "fighting" && troopsOf(ann).length > 1);
    ok(await ann.order({ type: "stop" }));
  },
);

test("another site's page can neither ask for a seat nor open a socket", async () => {
  const { url, health } = await serve("--origin", "https://play.example");
  const seat = `${url}matchmake/joinOrCreate/battle`;
  const { port } = new URL(url);
  for (const origin of ["https://other.example", "null", `http://localhost:${Number(port) + 1}`])
    expect(await statusOf(seat, { origin }, "{}")).toBe(403);
  expect(await statusOf(url, { host: `rebound.example:${port}` })).toBe(403);
  const [error] = await once(
    new WebSocket(`${url}process/room?sessionId=1`, { origin: "https://other.example" }),
    "error",
  );
  expect(error.message).toContain("403");
  expect(await statusOf(`${url}matchmake/create/battle`, {}, "{}")).toBe(404);
  expect(await statusOf(seat, {}, "{")).toBe(400);
  expect(await statusOf(seat, {}, JSON.stringify({ name: "x".repeat(5000) }))).toBe(413);
  expect(await health()).toMatchObject({ rooms: 0 });

  for (const origin of [`http://localhost:${port}`, "https://play.example"])
    expect(await statusOf(seat, { origin }, "{}")).toBe(200);

  const second = launch(process.execPath, [MAIN, "serve", "--port", port]);
  expect(await second.exit).toBe(2);
  expect(second.err.join()).toContain(`Port ${port} of 127.0.0.1 is in use`);
});

test("a missing folder leaves a match unrecorded, and the log and /health say so until it is back", async () => {
  const folder = join(scratch(), "matches");
  const server = await serve(small(), "--record", folder);
  rmSync(folder, { recursive: true });
  const ann = await player(server.url, { side: "attacker" });
  await commanding(ann);
  expect(await server.health()).toMatchObject({ rooms: 1, recording: "failing" });
  expect(server.logged("recording failed")[0].err.message).toContain("its folder does not exist");

  mkdirSync(folder);
  ann.leave();
  await until(() => server.logged("room closed").length > 0);
  await player(server.url, { side: "attacker" });
  expect([await server.health(), readdirSync(folder).length]).toEqual([
    { ok: true, rooms: 1, clients: 1 },
    1,
  ]);
});

test("a disk that fills, under the recording and the log, stops neither the match nor the server", async () => {
  // No file may grow past 8 blocks, and every write to /dev/full fails.
  const shell = ["-c", 'ulimit -f 8; exec "$@" 2>/dev/full', "sh", process.execPath];
  const { out } = launch("sh", [...shell, MAIN, "serve", small(), "--port", "0", "--record", scratch()]);
  const [url] = await until(() => /http\S+/.exec(out[0] ?? ""));
  const ann = await player(url, { side: "attacker" });
  await commanding(ann);
  await until(async () => {
    await Promise.all([1, 2].map((x) => ann.order({ type: "move", to: { x, y: Math.random() } })));
    const { tick } = ann.mirror;
    await until(() => ann.mirror.tick > tick + 6);
    return (await (await fetch(`${url}health`)).json()).recording === "failing";
  });
  ok(await ann.order({ type: "stop" }));
  expect(ann.links).toEqual([{ state: "connected" }]);
});

test("/metrics is for this machine, and for the addresses that are named", async () => {
  const { url } = await serve("--host", "0.0.0.0", "--proxies", "1", "--metrics-from", "10.1.0.0/16");
  const metrics = `http://127.0.0.1:${new URL(url).port}/metrics`;
  const via = (addresses) => statusOf(metrics, { "x-forwarded-for": addresses });
  expect([await statusOf(metrics, {}), await via("10.1.2.3")]).toEqual([200, 200]);
  expect([await via("10.2.0.1"), await via("10.1.2.3, 10.2.0.1"), await via("127.0.0.1")]).toEqual([
    403, 403, 403,
  ]);
  expect(await statusOf(metrics, { host: "play.example" })).toBe(403);

  const stranger = { socket: { remoteAddress: "::ffff:192.0.2.1" }, headers: { host: "localhost" } };
  expect([metricsAccess([], 0)(stranger), metricsAccess(["192.0.2.1"], 0)(stranger)]).toEqual([false, true]);
});

test("in open mode a player who changes side gives up the squads of the old one", async () => {
  const timeline = ["blue", "red"].map((side, index) => ({
    tick: 0,
    request: { type: "createSquad", side, at: { x: 50 * index, y: 0 }, size: 3 },
  }));
  const { url } = await serve(scenarioFile({ timeline }));
  const ann = await player(url, { side: "blue" });
  ok(await ann.enter("red"));
  ok(await ann.enter("blue", { troop: "cavalry" }));
  ok(await ann.enter(null));
  ok(await ann.enter("red"));
  const bob = await player(url, { side: "blue" });
  const sidesOf = (client) =>
    troopsOf(client)
      .map(({ side }) => side)
      .join();
  await until(() => sidesOf(ann) === "red,red,red" && sidesOf(bob) === "blue,blue,blue");
});
