import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { Closed } from "../../hosts/client/index.ts";
import { ok } from "../battles.ts";
import { closing, player, selfOf, troopsOf, until } from "./hosting.ts";
import { launch, MAIN, scratch, serve } from "./processes.ts";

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

test("without the server's packages, it prints the one command that installs them", async () => {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const copy = scratch();
  for (const part of ["dist", "package.json"])
    cpSync(join(root, part), join(copy, part), { recursive: true });
  mkdirSync(join(copy, "node_modules"));
  for (const name of readdirSync(join(root, "node_modules"))) {
    if (!["@colyseus", "pino"].includes(name))
      symlinkSync(join(root, "node_modules", name), join(copy, "node_modules", name));
  }
  const { exit, err } = launch(process.execPath, [
    join(copy, "dist/hosts/cli/main.js"),
    "serve",
    "--port",
    "0",
  ]);
  expect(await exit).toBe(2);
  expect(err).toContain("  npm install @colyseus/core@0.18 @colyseus/ws-transport@0.18 pino@10");
});
