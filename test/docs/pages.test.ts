import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";

const run = promisify(execFile);
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync("docs", { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join("docs", file)),
];

/** Each ```ts block, and the ```text block that follows the words "It prints". */
const samples = pages.flatMap((page) =>
  [
    ...readFileSync(page, "utf8").matchAll(
      /^```ts\n(.*?)^```\n(?:\s*It prints[^`]*?^```text\n(.*?)^```)?/gms,
    ),
  ].map(([, code, prints], index) => ({
    name: `${page.replace(/\W/g, "-")}-${index + 1}`,
    code,
    prints,
  })),
);

// Inside the package, "musterline" names its own build.
const scratch = resolve(".cache/samples");
rmSync(scratch, { recursive: true, force: true });
for (const { name, code } of samples) {
  mkdirSync(join(scratch, name), { recursive: true });
  writeFileSync(join(scratch, name, "sample.ts"), code);
}

describe("every code sample", () => {
  it.each(samples)("runs: $name", async ({ name, prints }) => {
    const { stdout } = await run(process.execPath, ["--import", "tsx", "sample.ts"], {
      cwd: join(scratch, name),
      timeout: 90_000,
    });
    expect(stdout).toContain(prints ?? "");
  });

  it("passes the strict type checker", async () => {
    const files = samples.map(({ name }) => join(scratch, name, "sample.ts"));
    const options =
      "--ignoreConfig --noEmit --strict --skipLibCheck --target es2023 --module nodenext --types node".split(
        " ",
      );
    const { stdout } = await run(process.execPath, [
      "node_modules/typescript/bin/tsc",
      ...options,
      ...files,
    ]).catch((error) => error);
    expect(stdout).toBe("");
  });
});

it.each(pages)("every link in %s leads somewhere", (page) => {
  const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)[^)]*\)/g)].map(
    ([, link]) => link,
  );
  expect(links.filter((link) => !existsSync(join(dirname(page), link)))).toEqual([]);
});

it("the reference is what the source says", async () => {
  await expect(
    run(process.execPath, ["--import", "tsx", "scripts/write-reference.ts", "--check"]),
  ).resolves.toBeDefined();
});
