import type { Command } from "commander";
import { jsonOption, seedOption, setupOption, wholeNumber } from "./options.ts";
import type { SimulateCommandOptions } from "./simulate-seeds.ts";

export function addCommand(program: Command): void {
  program
    .command("simulate")
    .description("play random battles with faults, and check the invariants at every tick")
    .option("--seeds <n>", "how many battles (default: 1000, or 1 with --seed)", wholeNumber(1, 1e9))
    .addOption(seedOption("the first battle's seed; the others count up from it (default: 1)"))
    .option("--out <folder>", "where a failure's shrunk scenario is written", ".")
    .addOption(setupOption())
    .addOption(jsonOption())
    .action(async (options: SimulateCommandOptions) =>
      (await import("./simulate-seeds.ts")).simulateSeeds(options),
    );
}
