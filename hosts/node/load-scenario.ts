import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { readScenario, type Scenario } from "../../formats/scenario/index.ts";
import { decodeText } from "../../formats/text.ts";
import { createBattle, gridTerrain, InputError, type GridTerrain, type Registry } from "../../index.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import { loadMap } from "./load-map.ts";
import { withErrorPrefix, readFile } from "./read-file.ts";

/** A scenario with its map: give `settings` and `terrain` to `createBattle`. */
export type LoadedScenario = Scenario & { file: string; terrain: GridTerrain | undefined };

/** What to use in place of a scenario's own seed and map. */
export type ScenarioOverrides = { seed?: number; map?: string };

const bundledFolder = (): string =>
  join(dirname(createRequire(import.meta.url).resolve("musterline/package.json")), "scenarios");

/** The names of the scenarios that come with the package. */
export const bundledScenarios = (): string[] =>
  readdirSync(bundledFolder()).flatMap((file) => (file.endsWith(".yaml") ? [file.slice(0, -5)] : []));

/** Loads a YAML or JSON file, or the bundled scenario of that name. A `registry` has its orders and modes checked. */
export async function loadScenario(
  source: string,
  { seed, map, registry }: ScenarioOverrides & { registry?: Registry } = {},
): Promise<LoadedScenario> {
  const file = locate(source);
  // A battle is what checks a registry.
  if (registry) createBattle({ registry }).stop();
  const otherTerrain = map === undefined ? undefined : await loadMap(map);
  return readFile(file, async (bytes) => {
    const scenario = readScenario(decodeText(bytes), registry);
    const settings = { ...scenario.settings, seed: seed ?? scenario.settings.seed };
    return { ...scenario, settings, file, terrain: otherTerrain ?? (await terrainOf(scenario, file)) };
  });
}

function locate(source: string): string {
  const names = bundledScenarios();
  if (names.includes(source)) return join(bundledFolder(), `${source}.yaml`);
  if (/[./\\]/.test(source) || existsSync(source)) return source;
  throw new InputError(
    `${quote(source)} is neither a file nor a bundled scenario; ${suggest(source, names)}`,
  );
}

async function terrainOf({ map }: Scenario, scenarioFile: string): Promise<GridTerrain | undefined> {
  if (!map) return undefined;
  const { file = "", rows, line, ...options } = map;
  return withErrorPrefix(`Line ${line}: map`, () =>
    rows ? gridTerrain(rows, options) : loadMap(resolve(dirname(scenarioFile), file), options),
  );
}
