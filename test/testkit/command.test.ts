import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { simulate } from "../../testkit/index.ts";
import { scratch } from "../scratch.ts";

// The built command, since its threads load JavaScript.
const musterline = (...words) =>
  spawnSync(process.execPath, ["dist/hosts/cli/main.js", ...words], { encoding: "utf8" });

const setupOf = (text) => scratch("setup.mjs", text);

it("shares the seeds among threads, and reports what one thread would", () => {
  const { status, stdout, stderr } = musterline("simulate", "--seeds", "40", "--seed", "7", "--json");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const { ticks, coverage } = simulate({ seeds: 40, seed: 7 });
  expect(JSON.parse(stdout)).toMatchObject({ battles: 40, violations: 0, ticks, coverage });
});

it("prints a failure's seed, and writes a shrunk scenario that `run` plays to the same fault", () => {
  const setup = setupOf(`export default { drivers: { lame: { apply() { throw new Error("no legs"); } } } };`);
  const out = scratch("failures");
  const { status, stdout, stderr } = musterline("simulate", "--seeds", "10", "--setup", setup, "--out", out);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Seed \d+ broke no-error-logged, at tick \d+: .*no legs$/m);
  const [, file] = /^ {2}musterline run (\S+) --setup \S+$/m.exec(stdout);
  expect(readFileSync(file, "utf8").split("\n").length).toBeLessThan(25);
  expect(musterline("run", file, "--setup", setup)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("no legs"),
  });
});

it("takes its seeds from the setup module, unless the command gives them", () => {
  const setup = setupOf("export default {}; export const simulation = { seeds: 2, seed: 50 }");
  const report = (...words) =>
    JSON.parse(musterline("simulate", "--json", "--setup", setup, ...words).stdout);
  expect(report()).toMatchObject({ battles: 2, seed: 50 });
  expect(report("--seed", "3")).toMatchObject({ battles: 1, seed: 3 });
});

it.each([
  [() => ["--seeds", "0"], /whole number from 1/],
  [() => ["--setup", setupOf("export default { shape: {} }")], /"shapes"/],
  [
    () => ["--setup", setupOf("export default {}; export const simulation = { requests: ['kil'] }")],
    /"kill"/,
  ],
  [
    () => [
      "--seeds",
      "1",
      "--setup",
      setupOf(
        "export default {}; export const simulation = { invariants: [{ name: 'x', check: () => true }] }",
      ),
    ],
    /returned true/,
  ],
])("refuses bad input with status 2 and the cause (%#)", (words, message) => {
  expect(musterline("simulate", ...words())).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
