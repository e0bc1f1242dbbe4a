import type { AnyStateMachine } from "xstate";
import type { BehaviourChoice } from "./behaviour.ts";
import type { DamageRule } from "./combat.ts";
import type { Definition, SquadDefinition } from "./definition.ts";
import type { Driver } from "./driver.ts";
import type { OrderDefinition } from "./host-orders.ts";
import { InputError } from "./input-error.ts";
import { invalid, type Refusal } from "./result.ts";
import type { ShapeDefinition } from "./shape.ts";
import { suggest } from "./spelling.ts";
import { quote } from "./text.ts";
import type { TroopDefinition, Troops } from "./troops.ts";

/** The host's own code, by name. Scenarios, snapshots and recordings hold only the names. */
export type Registry = {
  /** One with a built-in name takes that troop's place. */
  troops?: Record<string, TroopDefinition>;
  /** Built-in combat asks it about each hit. It returns the damage to do in place of `amount`. */
  damage?: DamageRule;
  definitions?: Record<string, SquadDefinition>;
  /** A shape, or just its slots. One with a built-in name takes that shape's place. */
  shapes?: Record<string, ShapeDefinition | ShapeDefinition["slots"]>;
  drivers?: Record<string, Driver>;
  behaviours?: Record<string, AnyStateMachine>;
  orders?: Record<string, OrderDefinition>;
  /** A battle runs the one that its `mode` names. Its final state ends the battle. */
  modes?: Record<string, AnyStateMachine>;
};

/** A registry once it is checked and joined with what is built in. */
export type CheckedRegistry = {
  troops: Troops;
  damage: DamageRule | undefined;
  definitions: ReadonlyMap<string, Definition>;
  shapes: ReadonlyMap<string, ShapeDefinition>;
  drivers: ReadonlyMap<string, Driver>;
  behaviours: ReadonlyMap<string, AnyStateMachine>;
  orders: ReadonlyMap<string, OrderDefinition>;
  modes: ReadonlyMap<string, AnyStateMachine>;
};

/** The refusal for a name that the registry lacks, if it does. */
export function refuseUnregistered(
  kind: string,
  name: string | null | undefined,
  known: ReadonlyMap<string, unknown>,
): Refusal | undefined {
  if (name != null && !known.has(name))
    return invalid(`there is no ${kind} ${quote(name)}; ${suggest(name, [...known.keys()])}`);
}

/** Throws if a snapshot names an entry that the registry lacks. */
export function assertRegistered(
  kind: string,
  name: string | null,
  known: ReadonlyMap<string, unknown>,
): void {
  const refusal = refuseUnregistered(kind, name, known);
  if (refusal)
    throw new InputError(`The snapshot needs the registry that it was taken with: ${refusal.message}`);
}

/** Why a squad of this kind cannot take a shape, if it cannot. */
export function refuseShape(
  { shapes }: CheckedRegistry,
  definition: Definition | undefined,
  shape: string,
): Refusal | undefined {
  const unknown = refuseUnregistered("shape", shape, shapes);
  if (unknown || !definition?.shapes || definition.shapes.includes(shape)) return unknown;
  return invalid(
    `the squad's definition does not allow the shape ${quote(shape)}; ${suggest(shape, definition.shapes)}`,
  );
}

export const definitionNamed = (
  { definitions }: CheckedRegistry,
  name: string | null | undefined,
): Definition | undefined => (name == null ? undefined : definitions.get(name));

/** One kind of entry: those that are built in, and the check of a host's, which throws an error that names `where`. */
export type RegistrySection<Entry> = {
  builtIn?: ReadonlyMap<string, Entry>;
  read(value: unknown, where: string, name: string): Entry;
};

/** The parts of the registry that features read. Without its feature, a part is empty. */
export type FeatureSections = {
  behaviours?: RegistrySection<AnyStateMachine>;
  orders?: RegistrySection<OrderDefinition>;
  modes?: RegistrySection<AnyStateMachine>;
  /** Why a definition's squads could not start with these behaviours, if they could not. */
  refuseChoices?(choices: BehaviourChoice[], charts: CheckedRegistry["behaviours"]): Refusal | undefined;
};
