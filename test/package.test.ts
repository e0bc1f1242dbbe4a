import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { launchChromium, openPage } from "./web/chromium.ts";

const folder = mkdtempSync(join(tmpdir(), "musterline-"));
const run = (command, args, cwd = folder) => promisify(execFile)(command, args, { cwd });
const musterline = (...args) => run(join(folder, "node_modules/.bin/musterline"), args);
let tarball;

beforeAll(async () => {
  // Packing the repository itself would build it again, under the other tests.
  const { files } = JSON.parse(readFileSync("package.json", "utf8"));
  const copy = join(folder, "copy");
  for (const path of [...files, "README.md", "LICENSE"]) cpSync(path, join(copy, path), { recursive: true });
  writeFileSync(
    join(copy, "package.json"),
    JSON.stringify({ ...JSON.parse(readFileSync("package.json", "utf8")), scripts: {} }),
  );
  tarball = join(folder, (await run("npm", ["pack", "--silent", copy])).stdout.trim());
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run("npm", ["install", "--prefer-offline", "--no-audit", tarball]);
}, 600_000);

afterAll(() => rmSync(folder, { recursive: true }));

it("the README's example runs where the package is installed", async () => {
  writeFileSync(join(folder, "example.js"), /```ts\n(.*?)```/s.exec(readFileSync("README.md", "utf8"))[1]);
  expect((await run(process.execPath, ["example.js"])).stdout).toContain("pikes arrived");
});

it("the installed command runs, records, replays, simulates and draws", async () => {
  const ran = JSON.parse(
    (await musterline("run", "captain-march", "--json", "--record", "march.rec")).stdout,
  );
  expect(ran.unitsSpawned).toBe(1040);
  expect(JSON.parse((await musterline("replay", "march.rec", "--json")).stdout)).toMatchObject({
    hash: ran.hash,
  });
  expect(JSON.parse((await musterline("simulate", "--seeds", "3", "--json")).stdout)).toMatchObject({
    battles: 3,
    violations: 0,
  });
  await musterline("charts", "charts");
  expect(readFileSync(join(folder, "charts/squad.svg"), "utf8")).toContain("waitingForFormation");
});

it("installing it pulls in no server, and serve says what to install", async () => {
  await expect(musterline("serve", "--port", "0")).rejects.toMatchObject({
    stderr: expect.stringMatching(/npm install .*@colyseus\/core/),
  });
});

it.each([
  "express@4 pino@9 ioredis@6 ws@7",
  "@colyseus/core@0.16 @colyseus/ws-transport@0.16 @colyseus/redis-presence@0.16 @colyseus/redis-driver@0.16",
  "@colyseus/core@0.17 @colyseus/ws-transport@0.17 @colyseus/sdk@0.17",
])("it installs in a project that has %s", async (packages) => {
  const project = mkdtempSync(join(folder, "project-"));
  const dependencies = Object.fromEntries(packages.split(" ").map((spec) => spec.split(/(?<=.)@/)));
  writeFileSync(join(project, "package.json"), JSON.stringify({ dependencies }));
  // A conflict shows while versions are chosen, so nothing need be unpacked.
  await run("npm", ["install", "--package-lock-only", "--prefer-offline", "--no-audit", tarball], project);
  const lock = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
  expect(lock.packages["node_modules/musterline"]).toBeDefined();
});

it("every entry's types check with skipLibCheck off", async () => {
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const options = "--ignoreConfig --noEmit --strict --target es2023 --module nodenext".split(" ");
  const errorsOf = async (words, cwd) =>
    (await run(process.execPath, [tsc, ...options, ...words], cwd).catch((error) => error)).stdout
      .split("\n")
      .filter((line) => line.includes("error TS"));
  const { "./colyseus": server, ...entries } = JSON.parse(readFileSync("package.json", "utf8")).exports;
  const names = Object.keys(entries).filter((entry) => entries[entry].endsWith(".js"));
  writeFileSync(
    join(folder, "all.ts"),
    names.map((name) => `import "musterline${name.slice(1)}";`).join("\n"),
  );
  expect(await errorsOf(["all.ts"], folder)).toEqual([]);
  // That entry needs Colyseus, whose own types need @types/debug.
  const errors = await errorsOf(["--types", "node", server.replace(/js$/, "d.ts")], ".");
  expect(errors.filter((line) => !line.includes("node_modules/@colyseus/"))).toEqual([]);
  const listing = [tsc, ...options, "--listFilesOnly"];
  const filesOf = async (entry) =>
    (await run(process.execPath, [...listing, entry.replace(/js$/, "d.ts")], ".")).stdout;
  expect(await filesOf(server)).not.toMatch(/node_modules\/(ioredis|pino)\//);
  expect(await filesOf(entries["./client"])).not.toContain("@colyseus");
});

it("a battle that a browser records replays there, and in the command", async () => {
  const entry = join(folder, "page/main.js");
  mkdirSync(join(folder, "page"));
  writeFileSync(
    entry,
    `import { createBattle } from "musterline";
     import { readRecording, record, Replay } from "musterline/recording";
     const [battle, bytes] = [createBattle(), []];
     const stop = record(battle, { write: (piece) => bytes.push(...piece) }, { keyframeEvery: 50 });
     battle.createSquad({ id: "s", side: "a", size: 6, at: { x: 0, y: 0 } });
     battle.command({ squad: "s" }, { type: "move", to: { x: 9, y: 9 } });
     battle.tick(120);
     stop();
     const replay = new Replay(readRecording(Uint8Array.from(bytes)));
     for (const tick of [110, 20]) replay.seek(tick);
     while (replay.advance());
     globalThis.result = { bytes, recorded: battle.hash(), replayed: replay.battle.hash() };`,
  );
  const [{ output }] = await build({
    root: folder,
    configFile: false,
    logLevel: "silent",
    build: { write: false, minify: false, lib: { entry, name: "page", formats: ["iife"] } },
  });
  expect(output[0].moduleIds.filter((id) => /browser-external|^node:/.test(id))).toEqual([]);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser);
  await page.addScriptTag({ content: output[0].code });
  expect(problems).toEqual([]);
  const { bytes, recorded, replayed } = await page.evaluate("result");
  writeFileSync(join(folder, "page.rec"), Uint8Array.from(bytes));
  const { hash } = JSON.parse((await musterline("replay", "page.rec", "--json")).stdout);
  expect([replayed, hash]).toEqual([recorded, recorded]);
});

it.each([
  ["publint", ["--strict"]],
  ["attw", ["--profile", "esm-only"]],
])("%s finds nothing wrong", async (tool, flags) => {
  await expect(run(resolve("node_modules/.bin", tool), [tarball, ...flags])).resolves.toBeDefined();
});
