import type { AnyStateMachine } from "xstate";
import { guard } from "./guard.ts";
import { morale } from "./morale.ts";
import { patrol } from "./patrol.ts";
import { skirmish } from "./skirmish.ts";

/** The behaviours that every battle knows, by name. */
export const builtInMachines: ReadonlyMap<string, AnyStateMachine> = new Map(
  Object.entries({ guard, morale, patrol, skirmish }),
);
