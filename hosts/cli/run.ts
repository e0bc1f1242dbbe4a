import type { Command } from "commander";
import { jsonOption, logOption, seedOption, setupOption, wholeNumber } from "./options.ts";
import type { RunOptions } from "./run-scenario.ts";

export function addCommand(program: Command): void {
  program
    .command("run")
    .description("run a scenario as fast as it goes, and report")
    .argument("<scenario>", "a YAML or JSON file, or the name of a bundled scenario such as captain-march")
    .addOption(seedOption())
    .option("--map <file>", "in place of the scenario's map")
    .option("--record <file>", "write a recording, for `replay` and `inspect`")
    .option("--hash-every <ticks>", "how often the recording holds a hash (default: 600)", wholeNumber(1))
    .addOption(setupOption())
    .addOption(logOption())
    .addOption(jsonOption())
    .action(async (source: string, options: RunOptions) =>
      (await import("./run-scenario.ts")).runScenario(source, options),
    );
}
