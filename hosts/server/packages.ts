import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { InputError } from "../../model/input-error.ts";

/** The oldest version of each that works. Later ones do too, up to the next breaking release. */
export const SERVER_PACKAGES = {
  "@colyseus/core": "0.18.17",
  "@colyseus/ws-transport": "0.18.4",
  "@colyseus/redis-driver": "0.18.3",
  "@colyseus/redis-presence": "0.18.5",
  express: "5.0.0",
  ioredis: "5.3.2",
  pino: "10.0.0",
};

type PackageName = keyof typeof SERVER_PACKAGES;

export const FOR_SERVE: PackageName[] = ["@colyseus/core", "@colyseus/ws-transport", "express", "pino"];
export const FOR_REDIS: PackageName[] = ["@colyseus/redis-driver", "@colyseus/redis-presence", "ioredis"];

/** Not every package exports its package.json, so that is looked for above its entry point. */
function installedVersion(name: string): string | undefined {
  let path: string;
  try {
    path = createRequire(import.meta.url).resolve(name);
  } catch {
    return undefined;
  }
  for (; path !== dirname(path); path = dirname(path)) {
    const file = join(dirname(path), "package.json");
    const manifest = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    if (manifest.name === name) return manifest.version;
  }
}

/** The part of a version that a breaking release changes: "5" or "0.18". */
const majorOf = (version: string): string | undefined => /0\.\d+|\d+/.exec(version)?.[0];

const fits = (version: string, oldest: string): boolean =>
  majorOf(version) === majorOf(oldest) && version.localeCompare(oldest, "en", { numeric: true }) >= 0;

/** Throws the one command that installs whatever is missing or of the wrong version. */
export function checkPackages(names: PackageName[], { mayBeBundled = false } = {}): void {
  const wrong = names
    .map((name) => ({ name, oldest: SERVER_PACKAGES[name], found: installedVersion(name) }))
    .filter(({ oldest, found }) => (found === undefined ? !mayBeBundled : !fits(found, oldest)));
  if (wrong.length === 0) return;
  const faults = wrong.map(
    ({ name, oldest, found }) => `${name} ^${oldest}, and ${found ?? "none"} is installed`,
  );
  // Every shell takes `name@5` as it stands, and some eat a caret.
  const wanted = wrong.map(({ name, oldest }) => `${name}@${majorOf(oldest)}`);
  throw new InputError(`The server needs ${faults.join(";\n")}. Run:\n\n  npm install ${wanted.join(" ")}\n`);
}
