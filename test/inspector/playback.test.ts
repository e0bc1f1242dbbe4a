import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { placesIn } from "../../formats/inspector-protocol.ts";
import { advance, loadScenario, playSteps } from "../../hosts/node/index.ts";
import { createBattle } from "../../index.ts";
import { eventually, connectedClient, musterline, startInspectCommand } from "./client.ts";

const folder = mkdtempSync(join(tmpdir(), "musterline-"));
const [scenario, recording] = [join(folder, "clash.yaml"), join(folder, "clash.rec")];
const LAST = 1000;
/** Where the units stand at each tick of a plain run. */
const truth = [];

beforeAll(async () => {
  writeFileSync(
    scenario,
    `settings: { combat: builtin }
timeline:
  - request: { type: createSquad, id: a, side: blue, at: { x: 0, y: 0 }, size: 12 }
  - request: { type: createSquad, id: b, side: red, at: { x: 0, y: 20 }, size: 12 }
  - { tick: 20, request: { type: command, squad: a, order: { type: charge } } }
  - { tick: 300, request: { type: command, squad: b, order: { type: retreat } } }
end: { when: time, ticks: ${LAST} }`,
  );
  expect(await musterline("run", scenario, "--record", recording)).toMatchObject({ status: 0 });
  const loaded = await loadScenario(scenario);
  const battle = createBattle(loaded.settings);
  for (playSteps(loaded, battle); battle.ticks <= LAST; advance(loaded, battle))
    truth.push(Float32Array.from(battle.bulk.read().y));
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ["scenario", scenario],
  ["recording", recording],
])("any seeks and steps through a %s show each tick exactly, and send each entry once", async (_, file) => {
  const client = await connectedClient(await startInspectCommand(file));
  const move = fc.oneof(
    fc.record({ type: fc.constant("seek"), tick: fc.nat(LAST + 100) }),
    fc.record({ type: fc.constant("step"), by: fc.constantFrom(1, -1) }),
  );
  for (const control of [...fc.sample(move, { seed: 3, numRuns: 60 }), { type: "seek", tick: LAST }]) {
    const tick = Math.max(0, Math.min(LAST, control.tick ?? client.shown.tick + control.by));
    await client.send(control);
    await eventually(() => expect(client.shown.tick).toBe(tick));
    expect(placesIn(client.shown.places).y).toEqual(truth[tick]);
  }
  const orders = client.entries.filter((entry) => entry.type === "order");
  expect(orders.map(({ tick, squad }) => [tick, squad])).toEqual([
    [20, "a"],
    [300, "b"],
  ]);
});

test("a seek passes a breakpoint, and playing stops at it each time round", async () => {
  const client = await connectedClient(await startInspectCommand(scenario));
  const breakpoint = { kind: "squad", id: null, state: ["serving", "order", "underWay", "retreating"] };
  await client.send({ type: "breakpoint", breakpoint, on: true });
  await client.send({ type: "speed", speed: 16 });
  for (let round = 0; round < 2; round++) {
    await client.send({ type: "seek", tick: LAST });
    await eventually(() => expect(client.shown).toMatchObject({ tick: LAST, stop: null }));
    await client.send({ type: "play" });
    await eventually(() =>
      expect(client.shown).toMatchObject({ tick: 300, running: false, stop: { id: "b" } }),
    );
  }
});

test("a request that a scenario did not expect to be refused shows in the timeline", async () => {
  const file = join(folder, "mistaken.yaml");
  writeFileSync(file, "timeline: [{ request: { type: disband, squad: nobody } }]");
  const { entries } = await connectedClient(await startInspectCommand(file));
  expect(entries).toContainEqual({
    type: "surprise",
    tick: 0,
    message: expect.stringMatching(/Line 1.*nobody/),
  });
});

test("a damaged recording plays up to the damage, and the timeline says where that is", async () => {
  const [file, bytes] = [join(folder, "damaged.rec"), readFileSync(recording)];
  writeFileSync(file, Buffer.concat([bytes, Buffer.alloc(64)]));
  const { entries, shown } = await connectedClient(await startInspectCommand(file));
  expect(shown.last).toBe(LAST);
  expect(entries.map((entry) => entry.message)).toContainEqual(
    expect.stringContaining(`damaged at byte ${bytes.length}`),
  );
});

test("bad input to the command exits 2 with its cause", async () => {
  const { port } = new URL(await startInspectCommand(scenario));
  const refused = (cause) => ({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect(await musterline("inspect", scenario, "--port", port)).toEqual(refused(`Port ${port} is in use`));
  expect(await musterline("inspect", "captain-20v2")).toEqual(refused("captain-20v20"));
  expect(await musterline("inspect", recording, "--seed", "2")).toEqual(refused("leave out --seed"));
});
