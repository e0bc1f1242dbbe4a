import { basename } from "node:path";
import { InputError, type BattleOptions } from "../../index.ts";
import { loadScenario, type ScenarioOverrides } from "../node/load-scenario.ts";
import { aboutFile } from "../node/read-file.ts";
import { isRecording, loadRecording } from "../node/recording-files.ts";
import { recordingScript } from "./recording-script.ts";
import { ScenarioScript } from "./scenario-script.ts";
import type { Audience, Script } from "./script.ts";
import { ScriptedReel } from "./scripted-reel.ts";
import { serve, type Inspector } from "./serve.ts";

export type FileOptions = ScenarioOverrides & Pick<BattleOptions, "registry" | "terrain"> & { port: number };

/** Serves the inspector for a scenario or a recording, paused at its first tick. */
export async function inspectFile(source: string, options: FileOptions): Promise<Inspector> {
  const begin = await loadScript(source, options);
  const reel = await aboutFile(source, () => new ScriptedReel(begin));
  return serve(reel, basename(source), options.port);
}

async function loadScript(source: string, options: FileOptions): Promise<(audience: Audience) => Script> {
  const { registry, terrain, seed, map } = options;
  if (!(await isRecording(source))) {
    const scenario = await loadScenario(source, options);
    return (audience) =>
      new ScenarioScript(scenario, { registry, terrain: terrain ?? scenario.terrain }, audience);
  }
  if (seed !== undefined || map !== undefined)
    throw new InputError("A recording has its own seed and map: leave out --seed and --map");
  const recording = await loadRecording(source);
  return (audience) => recordingScript(recording, { registry, terrain }, audience);
}
