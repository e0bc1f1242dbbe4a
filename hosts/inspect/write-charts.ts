import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeChart, drawChart } from "../../formats/charts/index.ts";
import { builtInBehaviours, createBattle, InputError, type Registry } from "../../index.ts";
import * as machines from "../../machines/index.ts";
import { printable } from "../../model/text.ts";

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Writes an SVG of each actor's chart and each behaviour's, a registry's included. Returns their paths. */
export async function writeCharts(folder: string, registry?: Registry): Promise<string[]> {
  // A battle is what checks a registry.
  createBattle({ registry }).stop();
  const behaviours = new Map([...builtInBehaviours, ...Object.entries(registry?.behaviours ?? {})]);
  const named = [
    ...Object.values(machines).map((machine) => ({ file: kebab(machine.id), chart: describeChart(machine) })),
    ...[...behaviours].map(([name, machine]) => ({
      file: `behaviour-${encodeURIComponent(name)}`,
      chart: describeChart(machine, name),
    })),
  ];
  const refuse = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(
      `${printable(folder)}: The charts cannot be written there (${code}): name a folder that you may write to`,
    );
  };
  await mkdir(folder, { recursive: true }).catch(refuse);
  for (const { file, chart } of named)
    await writeFile(join(folder, `${file}.svg`), await drawChart(chart)).catch(refuse);
  return named.map(({ file }) => join(folder, `${file}.svg`));
}
