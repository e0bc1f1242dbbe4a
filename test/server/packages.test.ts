import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build as esbuild } from "esbuild";
import { build as vite } from "vite";
import { expect, test } from "vitest";
import { launch, scratch } from "./processes.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** A project with the built library installed. A package in `changes` is missing, or else an empty one of that version. */
function project(changes) {
  const folder = scratch();
  const modules = join(folder, "node_modules");
  for (const part of ["dist", "package.json"])
    cpSync(join(root, part), join(modules, "musterline", part), { recursive: true });
  mkdirSync(join(modules, "@colyseus"));
  const scoped = readdirSync(join(root, "node_modules/@colyseus")).map((name) => `@colyseus/${name}`);
  for (const name of [...readdirSync(join(root, "node_modules")), ...scoped])
    if (name !== "@colyseus" && !(name in changes))
      symlinkSync(join(root, "node_modules", name), join(modules, name));
  for (const [name, version] of Object.entries(changes)) {
    if (!version) continue;
    mkdirSync(join(modules, name));
    writeFileSync(join(modules, name, "package.json"), JSON.stringify({ name, version, type: "module" }));
    writeFileSync(join(modules, name, "index.js"), `export class Client { static VERSION = "${version}" }`);
  }
  return folder;
}

async function run(cwd, ...args) {
  const { exit, out, err } = launch(process.execPath, args, { cwd });
  return { status: await exit, text: [...out, ...err].join("\n") };
}

const evaluate = (cwd, code) => run(cwd, "--input-type=module", "--eval", code);

test("serve prints the one command that installs what is missing or of the wrong version", async () => {
  const folder = project({
    "@colyseus/core": "0.16.5",
    "@colyseus/ws-transport": "0.18.3",
    express: "4.21.0",
    pino: null,
  });
  const { status, text } = await run(
    folder,
    "node_modules/musterline/dist/hosts/cli/main.js",
    "serve",
    "--port",
    "0",
  );
  expect(status).toBe(2);
  expect(text).toContain("express ^5.0.0, and 4.21.0 is installed");
  expect(text).toContain("  npm install @colyseus/core@0.18 @colyseus/ws-transport@0.18 express@5 pino@10");
});

test("the room names the Colyseus that it needs, where another would fail to link", async () => {
  const { text } = await evaluate(project({ "@colyseus/core": "0.17.10" }), 'import "musterline/colyseus"');
  expect(text).toContain("needs @colyseus/core ^0.18.17, and 0.17.10 is installed");
});

test.each([
  ["6.0.0", "6.0.0"],
  [null, "none"],
])("the room loads beside ioredis %s, and only a cluster asks for another", async (version, found) => {
  const { text } = await evaluate(
    project({ ioredis: version, pino: "9.0.0" }),
    `import { battleRoom, joinCluster } from "musterline/colyseus";
    console.log(battleRoom({ battle: {} }).name);
    await joinCluster({ redis: "redis://127.0.0.1:1", address: "http://127.0.0.1:1" });`,
  );
  expect(text).toMatch(new RegExp(`^BattleRoom.*needs ioredis \\^5.3.2, and ${found} is installed`, "s"));
});

test.each(["0.17", null])("connect names the SDK that it needs, given %s", async (version) => {
  const { text } = await evaluate(
    project({ "@colyseus/sdk": version }),
    'import { connect } from "musterline/client"; await connect("http://127.0.0.1:1");',
  );
  expect(text).toContain("npm install @colyseus/sdk@0.18");
});

test.each([
  ["esbuild", (entry, outfile) => esbuild({ entryPoints: [entry], outfile, bundle: true, format: "esm" })],
  [
    "Vite",
    (entry, outfile) =>
      vite({
        root: join(entry, ".."),
        configFile: false,
        logLevel: "error",
        build: { outDir: join(outfile, ".."), lib: { entry, formats: ["es"], fileName: () => "page.mjs" } },
      }),
  ],
])("%s bundles a Mirror for a browser with no Colyseus installed", async (_, bundle) => {
  const folder = project({ "@colyseus/sdk": null, "@colyseus/core": null });
  const [entry, outfile] = [join(folder, "page.js"), join(scratch(), "page.mjs")];
  writeFileSync(
    entry,
    'import { Mirror } from "musterline/client"; console.log(new Mirror().units().length);',
  );
  await bundle(entry, outfile);
  expect(await run(folder, outfile)).toEqual({ status: 0, text: "0" });
});
