import type { AnyStateMachine } from "xstate";

export const builtInBehaviours: ReadonlyMap<string, AnyStateMachine> = new Map();
