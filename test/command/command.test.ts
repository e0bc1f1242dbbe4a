import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { scratch } from "../scratch.ts";

const SKIRMISH = "test/fixtures/skirmish.yaml";
const start = (...words) => spawn(process.execPath, ["--import", "tsx", "hosts/cli/main.ts", ...words]);

async function musterline(...words) {
  const child = start(...words);
  const [out, err, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { out, err, status };
}

test("a run's recording replays to the same tick and hash, with nothing beside it", async () => {
  const file = scratch("skirmish.recording");
  const run = await musterline("run", SKIRMISH, "--seed", "7", "--record", file, "--json");
  expect(run).toMatchObject({ status: 0, err: "" });
  const report = JSON.parse(run.out);
  expect(report).toMatchObject({ seed: 7, ticks: 480, unitsSpawned: 14, unitsDied: 1, ending: "time" });
  const replay = await musterline("replay", file, "--json");
  expect(JSON.parse(replay.out)).toMatchObject({
    ticks: 480,
    hash: report.hash,
    cutShort: false,
    checked: true,
  });
});

test("the summary is readable, and an id cannot write to the terminal", async () => {
  const file = scratch(
    "odd.yaml",
    'timeline: [{ request: { type: createSquad, side: "\\e[2J", size: 3, at: { x: 0, y: 0 } } }]',
  );
  const { out, status } = await musterline("run", file);
  expect(status).toBe(0);
  expect(out).toMatch(/Units +3 spawned, 0 died\n +Standing +\\u001b\[2J 3\n/);
});

test.each([
  [["run", SKIRMISH, "--seed", "1.5"], /--seed.*whole number/],
  [["run", SKIRMISH, "--sead", "1"], /Did you mean --seed/],
  [["run", SKIRMISH, "--record", "no/such/folder/a"], /its folder does not exist/],
  [["run", SKIRMISH, "--setup", "absent.js"], /absent.js: There is no such file/],
  [["replay", SKIRMISH], /skirmish.yaml: This is not a Musterline recording/],
])("%j exits 2 with one message and no stack", async (words, message) => {
  const { out, err, status } = await musterline(...words);
  expect([status, out]).toEqual([2, ""]);
  expect(err).toMatch(message);
  expect(err).not.toMatch(/\n\s+at /);
});

test("a refused request exits 2 with its line, and a missed expectation exits 1", async () => {
  const refused = await musterline(
    "run",
    scratch("a.yaml", "timeline:\n  - request: { type: kill, unit: x }"),
  );
  expect(refused).toMatchObject({
    status: 2,
    err: expect.stringMatching(/a.yaml: Line 2: .*refused as unknown/),
  });
  const missed = await musterline(
    "run",
    scratch("b.yaml", "timeline:\n  - { request: { type: start }, expect: unknown }"),
  );
  expect(missed).toMatchObject({ status: 1, err: expect.stringMatching(/b.yaml: Line 2: .*was accepted/) });
});

test("a recording is not written over the scenario that it comes from", async () => {
  const file = scratch("mine.yaml", "description: mine");
  expect(await musterline("run", file, "--record", file)).toMatchObject({ status: 2 });
  expect(readFileSync(file, "utf8")).toBe("description: mine");
});

test("--version prints the package's, and a closed pipe is no error", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await musterline("--version")).toEqual({ status: 0, out: `${version}\n`, err: "" });
  const child = start("--help");
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("a replay with a changed registry exits 1, and names the tick and what differs", async () => {
  const setup = (gap) =>
    scratch("setup.mjs", `export default { shapes: { pair: [{ x: 0, y: 0 }, { x: ${gap}, y: 0 }] } };`);
  const scenario = scratch(
    "pair.yaml",
    `timeline:
  - request: { type: createSquad, id: s, side: a, size: 2, at: { x: 0, y: 0 } }
  - { tick: 40, request: { type: command, squad: s, order: { type: shape, shape: pair } } }`,
  );
  const file = scratch("pair.recording");
  await musterline("run", scenario, "--setup", setup(4), "--record", file, "--hash-every", "1");
  expect(await musterline("replay", file, "--setup", setup(4))).toMatchObject({ status: 0 });
  const { status, err } = await musterline("replay", file, "--setup", setup(5));
  expect(status).toBe(1);
  expect(err).toMatch(
    /differs at tick 41, having agreed at tick 40\n.*slots.*\n.*units.x\[0\] \(unit "unit-1"\) was/,
  );
});

test("the recording of a killed process plays up to the cut, and says so", async () => {
  const endless = readFileSync(SKIRMISH, "utf8").replace("seconds: 8", "ticks: 1000000000");
  const file = scratch("killed.recording");
  const child = start("run", scratch("endless.yaml", endless), "--record", file);
  try {
    await vi.waitUntil(() => existsSync(file) && statSync(file).size > 60_000, {
      timeout: 30_000,
      interval: 5,
    });
  } finally {
    child.kill("SIGKILL");
  }
  expect(await once(child, "close")).toEqual([null, "SIGKILL"]);
  const { out, status } = await musterline("replay", file);
  expect(status).toBe(0);
  expect(Number(/cut short, and plays up to tick (\d+)/.exec(out)[1])).toBeGreaterThanOrEqual(3600);
  expect(out).toMatch(/\d+ checked, and none differs/);
});
