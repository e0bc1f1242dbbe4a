import { basename } from "node:path";
import type { BattleOptions } from "../../index.ts";
import { loadScenario, type ScenarioOverrides } from "../node/load-scenario.ts";
import { ScenarioScript } from "./scenario-script.ts";
import { ScriptedReel } from "./scripted-reel.ts";
import { serve, type Inspector } from "./serve.ts";

export type FileOptions = ScenarioOverrides & Pick<BattleOptions, "registry" | "terrain"> & { port: number };

/** Serves the inspector for a scenario or a recording, paused at its first tick. */
export async function inspectFile(source: string, options: FileOptions): Promise<Inspector> {
  const scenario = await loadScenario(source, options);
  const { registry, terrain = scenario.terrain, port } = options;
  const script = new ScenarioScript(scenario, { registry, terrain });
  return serve(new ScriptedReel(script), basename(source), port, false);
}
