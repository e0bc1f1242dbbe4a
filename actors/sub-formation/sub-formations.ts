import { subFormationMachine } from "../../machines/sub-formation.ts";
import { ActorRegistry } from "../runtime/actor-registry.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** The sub-formations' actors. Each has its squad's id. */
export class SubFormations extends ActorRegistry<typeof subFormationMachine> {
  constructor(runtime: Runtime) {
    super("subFormation", subFormationMachine, runtime, ["reshaping"]);
  }
}
