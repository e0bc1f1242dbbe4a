import fc, { type Arbitrary } from "fast-check";
import type { Registry, SquadDefinition } from "../index.ts";
import faultyRegistry from "./faulty-registry.ts";
import { between, fields, weighted } from "./values.ts";
import type { Vocabulary } from "./request-options.ts";

/** The host's names in a section. The kit's own registry has none, since it is there to test what is built in. */
export const hostNames = (registry: Registry | undefined, section: keyof Registry): string[] =>
  registry === faultyRegistry ? [] : Object.keys(registry?.[section] ?? {});

/** Whether the host has given any entry at all. */
export const hasEntries = (registry: Registry | undefined): boolean =>
  Object.keys(registry ?? {}).some((section) => hostNames(registry, section as keyof Registry).length > 0);

/** Four times in five one of `favoured`, if there are any. It shrinks towards `usual`. */
export const mostly = <Value>(favoured: Arbitrary<Value>[], usual: Arbitrary<Value>): Arbitrary<Value> =>
  favoured.length > 0 ? weighted([1, usual], [4, fc.oneof(...favoured)]) : usual;

/** Mostly one of these names. */
export const mostlyNamed = <Usual>(
  names: readonly string[],
  usual: Arbitrary<Usual>,
): Arbitrary<string | Usual> =>
  mostly<string | Usual>(
    names.map((name) => fc.constant(name)),
    usual,
  );

/** The fields of `createSquad` that name the host's entries, in ways that each definition allows. */
export function hostSquad({ registry, inputs = {} }: Vocabulary): Arbitrary<object> {
  const none = fc.constant(undefined);
  const shapes = hostNames(registry, "shapes");
  const behaviours = hostNames(registry, "behaviours").map((name): Arbitrary<unknown> =>
    Object.hasOwn(inputs, name)
      ? fields({ name: fc.constant(name), input: inputs[name] })
      : fc.constant(name),
  );
  const squadOf = (name?: string, definition: SquadDefinition = {}): Arbitrary<object> =>
    fields({
      definition: fc.constant(name),
      size: definition.members ? none : between(1, Math.min(8, definition.capacity ?? 8)),
      shape: mostlyNamed(definition.shapes ?? shapes, none),
      behaviour: definition.behaviour ? none : mostly(behaviours, none),
      driver: definition.driver ? none : mostlyNamed(hostNames(registry, "drivers"), none),
    });
  return mostly(
    hostNames(registry, "definitions").map((name) => squadOf(name, registry?.definitions?.[name])),
    squadOf(),
  );
}
