import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";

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
  ["publint", ["--strict"]],
  ["attw", ["--profile", "esm-only"]],
])("%s finds nothing wrong", async (tool, flags) => {
  await expect(run(resolve("node_modules/.bin", tool), [tarball, ...flags])).resolves.toBeDefined();
});
