import type { AnyStateMachine } from "xstate";
import type { Definition, SquadDefinition } from "./definition.ts";
import type { Driver } from "./driver.ts";
import type { ShapeDefinition } from "./shape.ts";

/** The host's own code, by name. Scenarios, snapshots and recordings hold only the names. */
export type Registry = {
  definitions?: Record<string, SquadDefinition>;
  /** A shape, or just its slots. One with a built-in name takes that shape's place. */
  shapes?: Record<string, ShapeDefinition | ShapeDefinition["slots"]>;
  drivers?: Record<string, Driver>;
  behaviours?: Record<string, AnyStateMachine>;
};

/** A registry once it is checked and joined with what is built in. */
export type CheckedRegistry = {
  definitions: ReadonlyMap<string, Definition>;
  shapes: ReadonlyMap<string, ShapeDefinition>;
  drivers: ReadonlyMap<string, Driver>;
  behaviours: ReadonlyMap<string, AnyStateMachine>;
};
