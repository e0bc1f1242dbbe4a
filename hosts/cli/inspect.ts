import type { Command } from "commander";
import type { InspectFileOptions } from "../inspect/inspect-file.ts";
import { portOption, seedOption, setupOption } from "./options.ts";

export function addCommand(program: Command): void {
  program
    .command("inspect")
    .description("watch a scenario or a recording in the browser, with its live statecharts")
    .argument("<source>", "a scenario, a recording, or the name of a bundled scenario such as captain-20v20")
    .addOption(portOption(0))
    .addOption(seedOption())
    .option("--map <file>", "in place of the scenario's map")
    .addOption(setupOption())
    .action(async (source: string, { setup, ...options }: InspectFileOptions & { setup?: string }) => {
      const { importSetup } = await import("./setup.ts");
      const { inspectFile } = await import("../inspect/inspect-file.ts");
      const { url } = await inspectFile(source, { ...options, ...(await importSetup(setup)) });
      console.log(`The inspector is at ${url}\nOpen it and press Play. Ctrl-C stops it.`);
    });
}
