#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import * as charts from "./charts.ts";
import { exitStatusOf } from "./exit-status.ts";
import * as inspect from "./inspect.ts";
import * as replay from "./replay.ts";
import * as run from "./run.ts";
import * as serve from "./serve.ts";
import * as simulate from "./simulate.ts";

const { version, description } = createRequire(import.meta.url)("musterline/package.json");

// A reader that closes the pipe early, such as `head`, is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

const program = new Command("musterline").description(description).version(version).exitOverride();
for (const command of [run, replay, inspect, serve, simulate, charts]) command.addCommand(program);

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitStatusOf(
    error,
    program.commands.some((command) => command.opts().setup !== undefined),
  );
});
