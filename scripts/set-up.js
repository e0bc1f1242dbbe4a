// Installs and builds whatever is missing or out of date. With --for-tests, that includes Chromium and Redis.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const succeeds = (command, stdio = "ignore") => spawnSync(command, { shell: true, stdio }).status === 0;

function run(command, advice = "") {
  console.error(`> ${command}`);
  if (succeeds(command, ["inherit", 2, 2])) return;
  console.error(`That failed. ${advice}`);
  process.exit(1);
}

const NOT_SOURCE = new Set(["node_modules", "dist", "test", "bench", "docs", "examples", "scenarios"]);
const sources = readdirSync(".", { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !NOT_SOURCE.has(entry.name))
  .flatMap(({ name }) => readdirSync(name, { recursive: true }).map((file) => `${name}/${file}`));

// Installing builds too.
if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json"))
  run("npm ci --include=dev");
if (["index.ts", ...sources].some((path) => changedAt(path) > changedAt("dist/.built")))
  run("node scripts/build.js");

if (process.argv.includes("--for-tests")) {
  const missing = [
    ...(process.env.CHROMIUM_PATH || succeeds("chromium --version") ? [] : ["chromium"]),
    ...(succeeds("redis-server --version") ? [] : ["redis-server"]),
  ].join(" ");
  const sudo = process.getuid?.() === 0 ? "" : "sudo ";
  const advice = `The tests need ${missing} on the PATH. CHROMIUM_PATH can name another Chromium or Chrome.`;
  if (missing)
    run(
      `${sudo}apt-get update -qq && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${missing}`,
      advice,
    );
}
