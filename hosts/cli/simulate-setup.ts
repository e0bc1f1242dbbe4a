import { pathToFileURL } from "node:url";
import { Simulator, type TrialOptions } from "../../testkit/index.ts";
import { importSetup } from "./setup.ts";

/** A simulator for the `--setup` module, which may export more of its options as `simulation`. */
export async function simulatorFor(setup?: string): Promise<Simulator> {
  if (setup === undefined) return new Simulator();
  const hosts = await importSetup(setup);
  const { simulation } = (await import(pathToFileURL(setup).href)) as { simulation?: TrialOptions };
  return new Simulator({ ...hosts, ...simulation });
}
