import { pathToFileURL } from "node:url";
import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";
import type { SimulateOptions } from "../../testkit/index.ts";
import { importSetup } from "./setup.ts";

/** Options that count only within `simulation`. Not `settings` or `seed`, which a game may export for itself. */
const MISPLACED = ["invariants", "opening", "requests", "inputs", "signals", "arena"] as const;

/** The options in the `--setup` module: its registry, its terrain, and what it exports as `simulation`. */
export async function simulationIn(setup?: string): Promise<SimulateOptions> {
  if (setup === undefined) return {};
  const setupExports = await importSetup(setup);
  const module = (await import(pathToFileURL(setup).href)) as { simulation?: SimulateOptions };
  const misplaced = MISPLACED.find((name) => name in module && module.simulation?.[name] === undefined);
  if (misplaced)
    throw new InputError(
      printable(
        `${setup}: Its export "${misplaced}" is not read: write \`export const simulation = { ${misplaced} }\``,
      ),
    );
  return { ...setupExports, ...module.simulation };
}
