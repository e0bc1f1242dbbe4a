import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { bundledScenarios, loadScenario } from "../../hosts/node/load-scenario.ts";

export const GOLDEN_FILE = new URL("hashes.json", import.meta.url);

export const goldenHashes = () => JSON.parse(readFileSync(GOLDEN_FILE, "utf8"));

/** Every bundled scenario with its map, as JSON can carry them. */
export const plainScenarios = () =>
  Promise.all(
    bundledScenarios().map(async (name) => {
      const { terrain, ...scenario } = await loadScenario(name);
      const grid = terrain?.toGrid();
      return { name, scenario, grid: grid && { ...grid, heights: grid.heights && [...grid.heights] } };
    }),
  );

/** One script for any engine, whose value is the hashes as JSON. The build fails if anything in it imports from Node. */
export async function hashingScript() {
  const refuseNode = {
    name: "refuse-node",
    enforce: "pre",
    resolveId(source, importer) {
      if (process.getBuiltinModule(source)) throw new Error(`${importer} imports ${source} from Node`);
    },
  };
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    plugins: [refuseNode],
    build: {
      write: false,
      lib: { entry: fileURLToPath(new URL("hashes.ts", import.meta.url)), formats: ["iife"], name: "golden" },
    },
  });
  return `${output[0].code};JSON.stringify(golden.hashesOf(${JSON.stringify(await plainScenarios())}))`;
}
