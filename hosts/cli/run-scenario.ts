import { fstatSync, statSync } from "node:fs";
import { advance, endingOf, playSteps, type Surprise } from "../../formats/scenario/index.ts";
import { createBattle, InputError } from "../../index.ts";
import { printable } from "../../model/text.ts";
import { logToConsole } from "../node/console-log.ts";
import { loadScenario, type ScenarioOverrides } from "../node/load-scenario.ts";
import { recordToFile } from "../node/recording-files.ts";
import type { Verbosity } from "../node/verbosity.ts";
import { CheckFailed } from "./exit-status.ts";
import { showProgress } from "./progress.ts";
import { importSetup } from "./setup.ts";
import { formatSummary, EventCounter } from "./summary.ts";

export type RunOptions = ScenarioOverrides & {
  record?: string;
  hashEvery?: number;
  setup?: string;
  log: Verbosity;
  json?: true;
};

const ENDINGS = { time: "its time was up", settled: "all had settled", ended: "the battle had ended" };

function isStandardOutput(path: string): boolean {
  const [file, output] = [statSync(path, { throwIfNoEntry: false }), fstatSync(process.stdout.fd)];
  return file?.dev === output.dev && file.ino === output.ino && !file.isCharacterDevice();
}

/** What `musterline run` does. */
export async function runScenario(source: string, options: RunOptions): Promise<void> {
  const { registry = {}, terrain: ownTerrain } = await importSetup(options.setup);
  const scenario = await loadScenario(source, { ...options, registry });
  const terrain = ownTerrain ?? scenario.terrain;
  const battle = createBattle({ ...scenario.settings, terrain, registry });
  const counter = new EventCounter();
  counter.watch(battle);
  const failures: unknown[] = [];
  if (options.record !== undefined)
    recordToFile(battle, options.record, {
      hashEvery: options.hashEvery,
      onError: (error) => failures.push(error),
    });
  const progress = showProgress(scenario.end.ticks, "ticks");
  logToConsole(battle, options.log, progress.print);
  const stopAt = ([surprise]: Surprise[]): void => {
    if (!surprise) return;
    throw new (surprise.expected ? CheckFailed : InputError)(
      `${printable(scenario.file)}: ${surprise.message}`,
    );
  };
  let ending, result;
  try {
    stopAt(playSteps(scenario, battle));
    while (!(ending = endingOf(scenario, battle))) {
      stopAt(advance(scenario, battle));
      progress.update(battle.ticks);
    }
  } finally {
    progress.stop();
    result = counter.summary(battle);
    battle.stop();
  }
  if (failures.length > 0) throw failures[0];
  const stepsLeft = scenario.timeline.filter((step) => step.tick > battle.ticks).length;
  const report = { scenario: source, seed: battle.settings.seed, ending, stepsLeft, ...result };
  const print = options.record && isStandardOutput(options.record) ? console.error : console.log;
  if (options.json) return print(JSON.stringify(report));
  const unmet =
    ending === "time" && scenario.end.when !== "time" ? `, before it had ${scenario.end.when}` : "";
  const left = stepsLeft > 0 ? `, with ${stepsLeft} of the timeline's steps still to come` : "";
  const title = [source, scenario.description.trim().replace(/\s+/g, " ")].filter(Boolean).join(": ");
  print(
    formatSummary(title, report, [
      ...(ownTerrain ? [] : (scenario.terrain?.notes ?? [])).map((note): [string, string] => ["Map", note]),
      ["Stopped", `${ENDINGS[ending]}${unmet}${left}`],
      ["Recorded", options.record ?? ""],
    ]),
  );
}
