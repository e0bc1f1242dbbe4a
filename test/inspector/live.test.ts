import { setTimeout } from "node:timers/promises";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MAX_ENTRIES, placesIn } from "../../formats/inspector-protocol.ts";
import { inspect } from "../../hosts/inspect/index.ts";
import { createBattle, InputError } from "../../index.ts";
import { ok } from "../battles.ts";
import {
  sendRequest,
  eventually,
  startInspector,
  connectedClient,
  node,
  stalledClient,
  updateRequest,
} from "./client.ts";

const SQUAD = { kind: "squad", id: "s0" };
const MOVING = { ...SQUAD, state: ["serving", "order", "underWay", "moving"] };

function army(squads = 1, size = 10) {
  const battle = createBattle({ combat: "builtin" });
  for (let at = 0; at < squads; at++)
    ok(battle.createSquad({ id: `s${at}`, side: at % 2 ? "red" : "blue", at: { x: 40 * at, y: 0 }, size }));
  return battle;
}
const march = (battle, y = 500) => ok(battle.command({ squad: "s0" }, { type: "move", to: { x: 0, y } }));

const silenced = () => vi.spyOn(console, "error").mockImplementation(() => undefined);
const fail = () => {
  throw new Error("out of arrows");
};
afterEach(() => vi.restoreAllMocks());

describe("a watched battle", () => {
  test("still has its errors printed, once", async () => {
    const [battle, printed] = [army(), silenced()];
    await startInspector(battle);
    battle.on("unit.died", fail);
    battle.kill("unit-1");
    expect(printed.mock.calls).toEqual([[expect.stringContaining("out of arrows")]]);
  });

  test("tells its page which way y grows", async () => {
    const client = await connectedClient((await startInspector(createBattle({ axes: "yUp" }))).url);
    expect(client.shown.setting.axes).toBe("yUp");
  });

  test("is shown without its ground if the host's terrain throws", async () => {
    const printed = silenced();
    const terrain = { id: "broken", isWalkable: fail, findPath: fail };
    const client = await connectedClient((await startInspector(createBattle({ terrain }))).url);
    expect(client.shown.setting.ground).toBeNull();
    expect(printed.mock.calls).toEqual([[expect.stringContaining("terrain"), new Error("out of arrows")]]);
  });

  test("has the same hash as an unwatched one, whatever a page asks for", async () => {
    const control = fc.oneof(
      fc.constantFrom({ type: "play" }, { type: "pause" }, { type: "speed", speed: 16 }),
      fc.record({ type: fc.constant("step"), by: fc.constantFrom(1, -1) }),
      fc.record({ type: fc.constant("seek"), tick: fc.nat(600) }),
      fc.record({ type: fc.constant("breakpoint"), breakpoint: fc.constant(MOVING), on: fc.boolean() }),
    );
    const order = fc.constantFrom(
      { type: "charge" },
      { type: "move", to: { x: 9, y: 30 } },
      { type: "stop" },
    );
    const steps = fc.array(fc.tuple(control, order, fc.nat(200)), { minLength: 3 });
    const property = fc.asyncProperty(steps, async (steps) => {
      const [battle, unwatched] = [army(2), army(2)];
      const client = await connectedClient((await startInspector(battle)).url, SQUAD);
      for (const [control, order, ticks] of steps) {
        expect(await client.send(control)).toBe(204);
        for (const each of [battle, unwatched]) {
          each.command({ squad: "s0" }, order);
          each.tick(ticks);
        }
        expect(battle.hash()).toBe(unwatched.hash());
      }
      battle.stop();
    });
    await fc.assert(property, { seed: 8, numRuns: 15 });
  });

  test("can be scrubbed back to where its units stood, and goes live again", async () => {
    const battle = army();
    const client = await connectedClient((await startInspector(battle)).url);
    march(battle);
    battle.tick(100);
    const { y } = battle.bulk.read();
    const then = Float32Array.from(y);
    await eventually(() => expect(client.shown.tick).toBe(100));
    battle.tick(300);
    await client.send({ type: "seek", tick: 100 });
    await eventually(() => expect(client.shown).toMatchObject({ tick: 100, last: 400, running: false }));
    expect(placesIn(client.shown.places).y).toEqual(then);
    await client.send({ type: "play" });
    await eventually(() => expect(client.shown.tick).toBe(400));
  });

  test("holds the picture at a breakpoint while it goes on itself", async () => {
    const battle = army();
    const client = await connectedClient((await startInspector(battle)).url);
    await client.send({ type: "breakpoint", breakpoint: MOVING, on: true });
    battle.tick(7);
    march(battle);
    battle.tick(50);
    await eventually(() =>
      expect(client.shown).toMatchObject({ tick: 7, last: 57, stop: { id: "s0", tick: 7 } }),
    );
  });

  test("keeps only as much of its past as it is allowed", async () => {
    const battle = army(1, 1000);
    const { url } = await startInspector(battle, { history: 0.1 });
    const client = await connectedClient(url);
    for (let sample = 0; sample < 30; sample++) {
      battle.tick(10);
      await client.send({ type: "play" });
    }
    await eventually(() => expect(client.shown.tick).toBe(300));
    // A sample of 1,000 units is 28 kB, so three fit.
    expect(client.shown.first).toBeGreaterThanOrEqual(270);
    expect(client.shown.first).toBeLessThan(300);
  });

  test("keeps only the latest entries of its timeline", async () => {
    const battle = army();
    const { url } = await startInspector(battle);
    for (let tick = 0; tick < MAX_ENTRIES / 2 + 50; tick++) {
      battle.command({ squad: "s0" }, { type: "fire", allowed: tick % 2 === 1 });
      battle.tick();
    }
    const { entries } = await connectedClient(url);
    expect(entries).toHaveLength(MAX_ENTRIES);
    expect([entries[0].tick, entries.at(-1).tick]).toEqual([50, battle.ticks - 1]);
  });

  test("queues nothing for a page that has stopped reading, which then catches up", async () => {
    const battle = army(20, 1000);
    const client = await stalledClient((await startInspector(battle)).url);
    for (let sample = 0; sample < 100; sample++) {
      battle.tick();
      await client.send({ type: "play" });
    }
    client.read().catch(() => undefined);
    await eventually(() => expect(client.shown.tick).toBe(100));
    // Only what the system's socket buffers held, of updates of half a megabyte.
    expect(client.updates).toBeLessThan(50);
  });
});

describe("a battle that the inspector ticks", () => {
  test("plays, pauses and steps", async () => {
    const battle = army();
    const client = await connectedClient((await startInspector(battle, { tick: () => battle.tick() })).url);
    await eventually(() => expect(battle.ticks).toBeGreaterThan(3));
    await client.send({ type: "pause" });
    const paused = battle.ticks;
    await setTimeout(100);
    await client.send({ type: "step", by: 1 });
    expect(battle.ticks).toBe(paused + 1);
  });

  test.each([
    ["throws", fail],
    ["rejects", async () => fail()],
  ])("stops at a tick that %s, and shows and prints why", async (_, tick) => {
    const printed = silenced();
    const client = await connectedClient((await startInspector(army(), { tick })).url);
    await eventually(() =>
      expect(client.shown).toMatchObject({ running: false, stop: { error: "out of arrows" } }),
    );
    expect(printed).toHaveBeenCalledWith(expect.any(String), new Error("out of arrows"));
  });
});

describe("the server", () => {
  test.each([
    ["Host", { host: "rebound.example" }],
    ["Host that only starts like loopback", { host: "localhost.example" }],
    ["Origin", { origin: "http://other.example" }],
    ["Origin on another local port", { origin: "http://127.0.0.1:1" }],
    ["site's script or image", { "sec-fetch-site": "cross-site" }],
  ])("refuses a foreign %s", async (_, headers) => {
    const { url } = await startInspector(army());
    const answers = await Promise.all([
      sendRequest(url, "/", { headers }),
      sendRequest(url, "/updates", { headers, body: updateRequest() }),
      sendRequest(url, "/control", { headers, body: { type: "pause" } }),
    ]);
    expect(answers.map((answer) => answer.statusCode)).toEqual([403, 403, 403]);
    expect((await connectedClient(url)).shown.running).toBe(true);
  });

  test.each([
    ["/control", "{", 400, /JSON/],
    ["/control", { type: "paws" }, 400, /pause/],
    ["/control", { type: "speed", speed: 1e9 }, 400, /speed/],
    ["/control", " ".repeat(9000), 413, /8192/],
    ["/updates", {}, 400, /selection/],
    ["/../package.json", undefined, 404, /Not found/],
  ])("refuses a bad request to %s with its cause", async (path, body, status, cause) => {
    const answer = await sendRequest((await startInspector(army())).url, path, { body });
    expect([answer.statusCode, await text(answer)]).toEqual([status, expect.stringMatching(cause)]);
  });

  test("listens on loopback, and says when its port is in use", async () => {
    const { hostname, port } = new URL((await startInspector(army())).url);
    expect(hostname).toBe("127.0.0.1");
    await expect(inspect(army(), { port: Number(port) })).rejects.toThrow(`Port ${port} is in use`);
  });

  test("names what is wrong with its arguments", async () => {
    const stopped = army();
    stopped.stop();
    await expect(inspect(army(), { prot: 1 })).rejects.toThrow(/"prot".*port/);
    await expect(inspect(undefined)).rejects.toThrow(InputError);
    await expect(inspect(stopped)).rejects.toThrow(/stopped/);
  });

  test.each(["battle.stop()", "await inspector.close()"])("lets its process end after %s", async (ending) => {
    const program = `
      import { createBattle } from "musterline";
      import { inspect } from "musterline/inspect";
      const battle = createBattle();
      const inspector = await inspect(battle, { tick: () => battle.tick() });
      const page = await fetch(inspector.url + "updates", { method: "POST", body: '${JSON.stringify(updateRequest())}' });
      ${ending};
      console.log((await page.arrayBuffer()).byteLength > 0);`;
    expect(await node("--input-type=module", "-e", program)).toEqual({
      status: 0,
      stdout: "true\n",
      stderr: "",
    });
  });
});
