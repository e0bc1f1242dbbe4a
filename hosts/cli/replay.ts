import type { Command } from "commander";
import { jsonOption, logOption, setupOption } from "./options.ts";
import type { ReplayOptions } from "./replay-recording.ts";

export function addCommand(program: Command): void {
  program
    .command("replay")
    .description("run a recording again, and check its hashes")
    .argument("<file>", "a recording, such as `run --record` writes")
    .addOption(setupOption())
    .addOption(logOption())
    .addOption(jsonOption())
    .action(async (file: string, options: ReplayOptions) =>
      (await import("./replay-recording.ts")).replayRecording(file, options),
    );
}
