import { basename } from "node:path";
import { InputError, type BattleOptions } from "../../index.ts";
import { loadScenario, type ScenarioOverrides } from "../node/load-scenario.ts";
import { withErrorPrefix } from "../node/read-file.ts";
import { isRecording, loadRecording } from "../node/recording-files.ts";
import { recordingSource } from "./recording-source.ts";
import { ScenarioSource } from "./scenario-source.ts";
import type { SourceListener, ReplaySource } from "./replay-source.ts";
import { ReplayTimeline } from "./replay-timeline.ts";
import { serve, type Inspector } from "./serve.ts";

export type InspectFileOptions = ScenarioOverrides &
  Pick<BattleOptions, "registry" | "terrain"> & { port: number };

/** Serves the inspector for a scenario or a recording, paused at its first tick. */
export async function inspectFile(source: string, options: InspectFileOptions): Promise<Inspector> {
  const createSource = await loadSource(source, options);
  const timeline = await withErrorPrefix(source, () => new ReplayTimeline(createSource));
  return serve(timeline, basename(source), options.port);
}

async function loadSource(
  source: string,
  options: InspectFileOptions,
): Promise<(listener: SourceListener) => ReplaySource> {
  const { registry, terrain, seed, map } = options;
  if (!(await isRecording(source))) {
    const scenario = await loadScenario(source, { ...options, registry: registry ?? {} });
    return (listener) =>
      new ScenarioSource(scenario, { registry, terrain: terrain ?? scenario.terrain }, listener);
  }
  if (seed !== undefined || map !== undefined)
    throw new InputError("A recording has its own seed and map: leave out --seed and --map");
  const recording = await loadRecording(source);
  return (listener) => recordingSource(recording, { registry, terrain }, listener);
}
