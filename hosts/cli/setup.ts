import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Registry, Terrain } from "../../index.ts";
import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";

/** The registry that the `--setup` module exports by default. */
export const loadSetup = async (file?: string): Promise<Registry | undefined> =>
  (await importSetup(file)).registry;

/** The same, with the host's own terrain if the module exports one as `terrain`. */
export async function importSetup(file?: string): Promise<{ registry?: Registry; terrain?: Terrain }> {
  const { default: registry, terrain } = await importSetupModule(file);
  return file === undefined ? {} : { registry, terrain };
}

type SetupModule = { default?: Registry; terrain?: Terrain; feed?: unknown };

/** All that the module exports. */
export async function importSetupModule(file?: string): Promise<SetupModule> {
  if (file === undefined) return {};
  const problem = (what: string): InputError => new InputError(printable(`${file}: ${what}`));
  if (!existsSync(file)) throw problem("There is no such file: check the path");
  const module = (await import(pathToFileURL(file).href).catch((error: NodeJS.ErrnoException | undefined) => {
    throw problem(
      error?.code === "ERR_UNKNOWN_FILE_EXTENSION"
        ? "This version of Node cannot import it: give a .js or .mjs file"
        : `The module failed to load: ${error?.message ?? error}`,
    );
  })) as SetupModule;
  if (typeof module.default === "function")
    throw problem(
      "Its default export must be a registry, not a function: export what the function returns. " +
        "For `simulate`, give the function as `simulation.registry`: `export const simulation = { registry: makeRegistry }`",
    );
  if (typeof module.default !== "object" || module.default === null)
    throw problem("Its default export must be a registry, such as `export default { shapes: { … } }`");
  return module;
}
