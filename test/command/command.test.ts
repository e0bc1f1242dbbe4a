import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { scratch } from "../scratch.ts";

const SKIRMISH = "test/fixtures/skirmish.yaml";
const MAIN = "dist/hosts/cli/main.js";
const start = (...words) => spawn(process.execPath, [MAIN, ...words]);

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
  [["run", SKIRMISH, "--record", "/dev/full"], /the disk is full/],
  [["run", SKIRMISH, "--record", "test"], /it is a folder/],
  [["run", SKIRMISH, "--setup", "absent.js"], /absent.js: There is no such file/],
  [["replay", SKIRMISH], /skirmish.yaml: This is not a Musterline recording/],
])("%j exits 2 with one message and no stack", async (words, message) => {
  const { out, err, status } = await musterline(...words);
  expect([status, out]).toEqual([2, ""]);
  expect(err).toMatch(message);
  expect(err).not.toMatch(/\n\s+at /);
});

test.each([
  "settings: { mode: hill }",
  "timeline: [{ request: { type: createSquad, side: a, size: 1, at: { x: 0, y: 0 }, troop: ox } }]",
  "timeline: [{ request: { type: command, squad: a, order: { type: brace } } }]",
])("a name that is not known points to --setup, unless that was given: %s", async (yaml) => {
  const file = scratch("own.yaml", yaml);
  expect((await musterline("run", file)).err).toContain("with --setup");
  const { err } = await musterline("run", file, "--setup", scratch("empty.mjs", "export default {};"));
  expect(err).toMatch(/^error: (?!.*--setup)/);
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

test("a recording is not written over notes, the scenario or its map", async () => {
  const scenario = scratch("mine.yaml", "map: { file: field.map }");
  const [map, notes] = ["field.map", "notes.txt"].map((name) => join(dirname(scenario), name));
  writeFileSync(map, "type octile\nheight 1\nwidth 2\nmap\n..\n");
  writeFileSync(notes, "Buy milk");
  for (const file of [scenario, map, notes]) {
    const before = readFileSync(file, "utf8");
    expect(await musterline("run", scenario, "--record", file)).toMatchObject({
      status: 2,
      err: expect.stringContaining(`${file}: This file is not a recording`),
    });
    expect(readFileSync(file, "utf8")).toBe(before);
  }
});

test.each([
  ["a pipe", 'm run "$2" --record /dev/stdout --json | m replay /dev/stdin --json'],
  ["a file", 'm run "$2" --record /dev/stdout --json > "$3" && m replay "$3" --json'],
])("a recording to standard output goes whole into %s, and the summary to standard error", (_, line) => {
  const script = `main=$1; m() { "$0" "$main" "$@"; }; ${line}`;
  const words = ["-c", script, process.execPath, MAIN, SKIRMISH, scratch("out.rec")];
  const { stdout, stderr } = spawnSync("sh", words, { encoding: "utf8" });
  expect(JSON.parse(stdout)).toMatchObject({ hash: JSON.parse(stderr).hash, cutShort: false });
});

test("a damaged recording plays up to the damage, and says where that is", async () => {
  const file = scratch("damaged.rec");
  const { hash } = JSON.parse((await musterline("run", SKIRMISH, "--record", file, "--json")).out);
  const bytes = readFileSync(file);
  appendFileSync(file, Buffer.alloc(64));
  const padded = await musterline("replay", file, "--json");
  expect(padded).toMatchObject({
    status: 0,
    err: expect.stringContaining(`damaged at byte ${bytes.length}`),
  });
  expect(JSON.parse(padded.out)).toMatchObject({ hash, cutShort: false, damage: { byte: bytes.length } });
  writeFileSync(file, bytes.fill(0, bytes.length - 200, bytes.length - 100));
  expect(await musterline("replay", file)).toMatchObject({
    status: 0,
    out: expect.stringMatching(/damaged at byte \d+ \(a checksum is wrong\), and plays up to tick 480/),
  });
});

test("simulate writes beside a scenario that has been edited, and does not write one twice", async () => {
  const setup = scratch(
    "setup.mjs",
    'export default { drivers: { lame: { apply() { throw "no legs"; } } } };',
  );
  const fileOf = async (...words) =>
    JSON.parse(
      (await musterline("simulate", "--setup", setup, "--out", dirname(setup), "--json", ...words)).out,
    ).shrunk[0];
  const { file, seed } = await fileOf("--seeds", "10");
  expect((await fileOf("--seed", seed)).file).toBe(file);
  writeFileSync(file, "# My notes");
  expect((await fileOf("--seed", seed)).file).toBe(file.replace(".yaml", "-2.yaml"));
  expect(readFileSync(file, "utf8")).toBe("# My notes");
});

test("a scenario gives a host's order in a host's mode, and its recording replays", async () => {
  const setup = scratch(
    "setup.mjs",
    `import { createRequire } from "node:module";
     const { createMachine } = createRequire(${JSON.stringify(join(process.cwd(), "package.json"))})("xstate");
     const until = (event) =>
       createMachine({ initial: "on", states: { on: { on: { [event]: "off" } }, off: { type: "final" } } });
     export default { orders: { wait: { behaviour: until("GO") } }, modes: { errand: until("order.ended") } };`,
  );
  const scenario = scratch(
    "errand.yaml",
    `settings: { mode: errand }
timeline:
  - request: { type: createSquad, id: s, side: a, size: 2, at: { x: 0, y: 0 } }
  - request: { type: command, squad: s, order: { type: wait } }
  - { tick: 90, request: { type: signal, squad: s, event: { type: GO } } }`,
  );
  const file = scratch("errand.recording");
  const run = JSON.parse(
    (await musterline("run", scenario, "--setup", setup, "--record", file, "--json")).out,
  );
  expect(run).toMatchObject({ ticks: 90, ending: "ended", mode: { name: "errand", status: "ended" } });
  expect(JSON.parse((await musterline("replay", file, "--setup", setup, "--json")).out).hash).toBe(run.hash);
  expect((await musterline("run", scenario)).err).toMatch(/Line 1: settings.mode: "errand" is not known/);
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
