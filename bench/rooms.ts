// What a full room costs a server: `npx tsx bench/rooms.ts [rooms] [seconds] [options for serve…]`, after a build.
// It runs `musterline serve` in a process of its own, fills each room with 40 clients, and reads its metrics.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect, type BattleClient } from "musterline/client";
import { loadScenario } from "musterline/node";

const PLAYERS = 40;
const [rooms = "2", seconds = "40", ...options] = process.argv.slice(2);
const { settings } = await loadScenario("captain-20v20");

const main = fileURLToPath(new URL("../dist/hosts/cli/main.js", import.meta.url));
const serving = ["serve", "--port", "0", "--seats", `${PLAYERS}`, "--quorum", `${PLAYERS}`, ...options];
const server = spawn(process.execPath, [main, ...serving], { stdio: ["ignore", "pipe", "ignore"] });
process.on("exit", () => server.kill());
const [url] = /http\S+/.exec(String(await once(server.stdout, "data"))) as string[];

async function readMetrics(): Promise<(name: string) => number> {
  const text = await (await fetch(`${url}metrics`)).text();
  return (name) => Number(new RegExp(`^musterline_${name} (.+)$`, "m").exec(text)?.[1]);
}

const clients: BattleClient[] = [];
while (clients.length < PLAYERS * Number(rooms))
  clients.push(await connect(url, { side: clients.length % 2 ? "attacker" : "defender" }));
while (clients.some(({ mirror }) => mirror.status?.state !== "fighting")) await pause(100);

// The team AI chooses for everyone, and each client also asks for a preview every five seconds.
for (const client of clients) await client.order({ type: "delegate", on: true });
let turn = 0;
setInterval(() => {
  const client = clients[turn++ % clients.length];
  void client.preview({ type: "move", to: settings.captain.flags[turn % settings.captain.flags.length] });
}, 5000 / clients.length);

const before = await readMetrics();
const began = performance.now();
await pause(1000 * Number(seconds));
const after = await readMetrics();
const elapsed = (performance.now() - began) / 1000;
const spent = (name: string): number => after(name) - before(name);
// By the battles' own clocks, so that a server that falls behind does not look cheap.
const battleSeconds = spent("tick_seconds_count") / settings.tickRate;
console.table({
  "Share of real time kept": battleSeconds / Number(rooms) / elapsed,
  "Share of a core for each battle": spent("cpu_seconds_total") / battleSeconds,
  "Battles for each core": battleSeconds / spent("cpu_seconds_total"),
  "Bytes a second to each player": spent("sent_bytes_total") / battleSeconds / PLAYERS,
  "Megabytes of memory": after("memory_bytes") / 1e6,
  "Units left standing in the first room": clients[0].mirror.units().length,
});
process.exit(0);
