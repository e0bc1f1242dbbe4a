// Prints the benchmark's table. Names on the command line choose files of this folder; the default is all.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import type { Row } from "./row.ts";

const folder = new URL(".", import.meta.url);
const all = readdirSync(folder)
  .filter((file) => /^export async function rows\(/m.test(readFileSync(new URL(file, folder), "utf8")))
  .map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
if (chosen.some((name) => !all.includes(name))) {
  console.error(`Choose from: ${all.join(", ")}`);
  process.exit(2);
}

const digits = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });

function verdict({ ours, theirs, target, fault }: Row): { ratio: string; goal: string; met: boolean } {
  if (target && "atLeast" in target) {
    return {
      ratio: `${digits(theirs / ours)}× less`,
      goal: `≥ ${target.atLeast}×`,
      met: !fault && theirs / ours >= target.atLeast,
    };
  }
  const met = !fault && (!target || ours / theirs <= target.atMost);
  return { ratio: `${digits(ours / theirs)}×`, goal: target ? `≤ ${target.atMost}×` : "", met };
}

async function printRows(name: string): Promise<void> {
  const { rows } = (await import(`./${name}.ts`)) as { rows: () => Promise<Row[]> };
  for (const row of await rows()) {
    const { ratio, goal, met } = verdict(row);
    const outcome = met ? goal && "yes" : `NO${row.fault ? `: ${row.fault}` : ""}`;
    const figure = (value: number): string => `${digits(value)} ${row.unit}`;
    console.log(
      `| ${[row.work, figure(row.ours), row.beside, figure(row.theirs), ratio, goal, outcome].join(" | ")} |`,
    );
    if (!met) process.exitCode = 1;
  }
}

if (process.env.BENCH_FILE) await printRows(process.env.BENCH_FILE);
else {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
  console.log(
    "| Work | Musterline | Beside | Its figure | Ratio | Target | Met |\n|---|--:|---|--:|--:|--:|---|",
  );
  // Each file has a process of its own, so that none inherits another's heap or compiled code.
  for (const name of chosen) {
    const env = { ...process.env, BENCH_FILE: name };
    const { status } = spawnSync(process.execPath, [...process.execArgv, process.argv[1]], {
      env,
      stdio: "inherit",
    });
    if (status !== 0) process.exitCode = 1;
  }
}
