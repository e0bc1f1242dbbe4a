import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { AnyStateMachine } from "xstate";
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
  const named: [string, AnyStateMachine][] = [
    ...Object.values(machines).map((machine): [string, AnyStateMachine] => [kebab(machine.id), machine]),
    ...[...behaviours].map(([name, machine]): [string, AnyStateMachine] => [
      `behaviour-${encodeURIComponent(name)}`,
      machine,
    ]),
  ];
  const refuse = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(
      `${printable(folder)}: The charts cannot be written there (${code}): name a folder that you may write to`,
    );
  };
  await mkdir(folder, { recursive: true }).catch(refuse);
  for (const [name, machine] of named)
    await writeFile(join(folder, `${name}.svg`), await drawChart(describeChart(machine))).catch(refuse);
  return named.map(([name]) => join(folder, `${name}.svg`));
}
