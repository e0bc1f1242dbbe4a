// Prints the benchmark's table. Names on the command line choose files of this folder; the default is all.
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

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log(
  "| Work | Musterline | Beside | Its figure | Ratio | Target | Met |\n|---|--:|---|--:|--:|--:|---|",
);
for (const name of chosen) {
  const { rows } = (await import(`./${name}.ts`)) as { rows: () => Promise<Row[]> };
  for (const row of await rows()) {
    const { ratio, goal, met } = verdict(row);
    const outcome = met ? goal && "yes" : `NO${row.fault ? `: ${row.fault}` : ""}`;
    const cells = [
      row.work,
      `${digits(row.ours)} ${row.unit}`,
      row.beside,
      `${digits(row.theirs)} ${row.unit}`,
      ratio,
      goal,
      outcome,
    ];
    console.log(`| ${cells.join(" | ")} |`);
    if (!met) process.exitCode = 1;
  }
}
