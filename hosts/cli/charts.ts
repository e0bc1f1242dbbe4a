import type { Command } from "commander";
import { setupOption } from "./options.ts";

export function addCommand(program: Command): void {
  program
    .command("charts")
    .description("write every statechart as an SVG")
    .argument("<folder>", "where they go; it is created if need be")
    .addOption(setupOption())
    .action(async (folder: string, { setup }: { setup?: string }) => {
      const { loadSetup } = await import("./setup.ts");
      const { writeCharts } = await import("./write-charts.ts");
      for (const file of await writeCharts(folder, await loadSetup(setup))) console.log(file);
    });
}
