import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { until } from "./hosting.ts";

export const MAIN = fileURLToPath(new URL("../../dist/hosts/cli/main.js", import.meta.url));

/** A folder that goes when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "musterline-server-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scenarioFile(scenario) {
  const file = join(scratch(), "scenario.json");
  writeFileSync(file, JSON.stringify(scenario));
  return file;
}

/** A process that is killed when the test ends. `exit` gives its status. */
export function launch(command, args, options = {}) {
  const child = spawn(command, args, options);
  const exit = once(child, "close").then(([status]) => status);
  onTestFinished(() => (child.kill("SIGKILL"), exit));
  const [out, err] = [child.stdout, child.stderr].map((input) => {
    const lines = [];
    createInterface({ input }).on("line", (line) => lines.push(line));
    return lines;
  });
  return { child, exit, out, err };
}

/** The built `musterline serve` on a free port. `logged(message)` gives its log's lines of that message. */
export async function serve(...args) {
  const server = launch(process.execPath, [MAIN, "serve", "--port", "0", ...args]);
  await until(() => server.out.length > 0 || server.child.exitCode !== null);
  const [url] = /http\S+/.exec(server.out[0] ?? "") ?? [];
  if (!url) throw new Error(server.err.join("\n"));
  const logged = (message) =>
    server.err.map((line) => JSON.parse(line)).filter(({ msg }) => msg.startsWith(message));
  return { ...server, url, logged, health: async () => (await fetch(`${url}health`)).json() };
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Redis on a free port, or again on the one that it had. It keeps nothing on disk. */
export async function startRedis(port?: number) {
  port ??= await freePort();
  const redis = launch("redis-server", [
    "--port",
    `${port}`,
    "--bind",
    "127.0.0.1",
    "--save",
    "",
    "--dir",
    scratch(),
  ]);
  await until(() => redis.out.some((line) => line.includes("Ready to accept")));
  return { ...redis, port, url: `redis://127.0.0.1:${port}` };
}
