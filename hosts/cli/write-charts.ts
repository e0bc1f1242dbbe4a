import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { AnyStateMachine } from "xstate";
import { describeChart, type Chart } from "../../formats/charts/describe.ts";
import { drawChart, startsAsChart } from "../../formats/charts/draw.ts";
import { builtInBehaviours, createBattle, InputError, type Registry } from "../../index.ts";
import * as machines from "../../machines/index.ts";
import { linkMachine } from "../../machines/link.ts";
import { roomMachine } from "../../machines/room.ts";
import { printable } from "../../model/text.ts";
import { checkReplaceable } from "../node/output-file.ts";

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const hostCharts = (
  kind: string,
  charts: Record<string, AnyStateMachine>,
): { file: string; chart: Chart }[] =>
  Object.entries(charts).map(([name, machine]) => ({
    file: `${kind}-${encodeURIComponent(name)}`,
    chart: describeChart(machine, name),
  }));

/** Writes an SVG of each built-in chart, and of a registry's behaviours, orders and modes. Returns their paths. */
export async function writeCharts(folder: string, registry?: Registry): Promise<string[]> {
  // A battle is what checks a registry.
  createBattle({ registry }).stop();
  const orders = Object.entries(registry?.orders ?? {});
  const named = [
    ...[...Object.values(machines), roomMachine, linkMachine].map((machine) => ({
      file: kebab(machine.id),
      chart: describeChart(machine),
    })),
    ...hostCharts("behaviour", { ...Object.fromEntries(builtInBehaviours), ...registry?.behaviours }),
    ...hostCharts("order", Object.fromEntries(orders.map(([name, { behaviour }]) => [name, behaviour]))),
    ...hostCharts("mode", registry?.modes ?? {}),
  ];
  const paths = named.map(({ file }) => join(folder, `${file}.svg`));
  try {
    await mkdir(folder, { recursive: true });
    for (const path of paths) checkReplaceable(path, "Musterline chart", startsAsChart);
    for (const [at, { chart }] of named.entries()) await writeFile(paths[at], await drawChart(chart));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError(
      `${printable(folder)}: The charts cannot be written there (${code}): name a folder that you may write to`,
    );
  }
  return paths;
}
