import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { musterline, ROOT } from "./client.ts";

const folder = mkdtempSync(join(tmpdir(), "musterline-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("the docs show every chart as it is today", async () => {
  const fresh = join(folder, "new", "charts");
  expect(await musterline("charts", fresh)).toMatchObject({ status: 0 });
  const kept = join(ROOT, "docs", "charts");
  const read = (...path) => readFileSync(join(...path), "utf8").replaceAll("\r\n", "\n");
  const advice =
    "docs/charts is out of date: run `npm run build && node dist/hosts/cli/main.js charts docs/charts`";
  const files = readdirSync(fresh);
  expect(readdirSync(kept), advice).toEqual(files);
  expect(
    files.filter((file) => read(kept, file) !== read(fresh, file)),
    advice,
  ).toEqual([]);
  const page = read(ROOT, "docs", "statecharts.md");
  expect(files.filter((file) => !page.includes(`(charts/${file})`))).toEqual([]);
});

test("a host's behaviour, order and mode get charts, inside the folder whatever their names", async () => {
  const setup = join(folder, "setup.mjs");
  writeFileSync(
    setup,
    `import { createRequire } from "node:module";
     const { createMachine } = createRequire(${JSON.stringify(ROOT)})("xstate");
     const nap = createMachine({ initial: "dozing", states: { dozing: {} } });
     export default { behaviours: { "../nap": nap }, orders: { "../nap": { behaviour: nap } }, modes: { "../nap": nap } };`,
  );
  expect(await musterline("charts", join(folder, "own"), "--setup", setup)).toMatchObject({ status: 0 });
  for (const kind of ["behaviour", "order", "mode"])
    expect(readFileSync(join(folder, "own", `${kind}-..%2Fnap.svg`), "utf8")).toContain("dozing");
});

test("a chart replaces an earlier chart, but no other drawing", async () => {
  const [out, drawing] = [join(folder, "again"), '<svg xmlns="http://www.w3.org/2000/svg"></svg>'];
  mkdirSync(out);
  const [earlier, own] = [join(out, "battle.svg"), join(out, "squad.svg")];
  copyFileSync(join(ROOT, "docs", "charts", "peer.svg"), earlier);
  writeFileSync(own, drawing);
  const { status, stderr } = await musterline("charts", out);
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining(`${own}: This file is not a Musterline chart`),
  ]);
  expect([readFileSync(own, "utf8"), readdirSync(out).length]).toEqual([drawing, 2]);
  rmSync(own);
  expect(await musterline("charts", out)).toMatchObject({ status: 0 });
  expect(readFileSync(earlier, "utf8")).toContain("The battle statechart");
});

test("a file in the folder's place is refused", async () => {
  writeFileSync(join(folder, "taken"), "");
  const { status, stderr } = await musterline("charts", join(folder, "taken"));
  expect([status, stderr]).toEqual([2, expect.stringContaining("name a folder")]);
});
