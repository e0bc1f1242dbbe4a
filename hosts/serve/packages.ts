import { createRequire } from "node:module";
import { InputError } from "../../model/input-error.ts";

const ALWAYS = ["@colyseus/core", "@colyseus/ws-transport", "express", "pino"];
const FOR_REDIS = ["@colyseus/redis-driver", "@colyseus/redis-presence", "ioredis"];

const require = createRequire(import.meta.url);

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

/** Throws the one command that installs whatever the server lacks. */
export function requireServerPackages(withRedis: boolean): void {
  const missing = [...ALWAYS, ...(withRedis ? FOR_REDIS : [])].filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const ranges: Record<string, string> = require("musterline/package.json").devDependencies;
  // Every shell takes `name@5` as it stands, and some eat a caret.
  const wanted = missing.map((name) => `${name}@${/0\.\d+|\d+/.exec(ranges[name])}`);
  throw new InputError(
    `The server needs packages that are not installed. Run:\n\n  npm install ${wanted.join(" ")}\n`,
  );
}
