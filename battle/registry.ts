import * as z from "zod";
import { definitionSchema, type Definition } from "../model/definition.ts";
import type { Driver } from "../model/driver.ts";
import { InputError } from "../model/input-error.ts";
import { fieldName, readOrThrow } from "../model/problems.ts";
import type { CheckedRegistry } from "../model/registry.ts";
import type { ShapeDefinition } from "../model/shape.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";
import { fields, name } from "../model/values.ts";
import { allowsRole, defaultRoles, refuseRoles } from "../rules/roles.ts";
import { builtInShapes } from "../rules/shapes/built-in.ts";
import { layOut } from "../rules/shapes/lay-out.ts";
import { behaviourSection } from "./features.ts";

const isFunction = (value: unknown): boolean => typeof value === "function";
const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const byName = z.custom<object>(isObject, "must be an object whose keys are names").optional();
const registrySchema = fields({ definitions: byName, shapes: byName, drivers: byName, behaviours: byName });

const shapeSchema = fields({
  slots: z.custom<ShapeDefinition["slots"]>(
    (value) => isFunction(value) || Array.isArray(value),
    "must be a list of offsets, or a function that returns one",
  ),
  spacing: z.number().min(0.1).max(100).optional(),
  pace: z.number().gt(0).max(1).optional(),
  facesOut: z.boolean().optional(),
});

const optionalFunction = z.custom(isFunction, "must be a function").optional();
const driverSchema = z.object({
  acquire: optionalFunction,
  apply: z.custom(isFunction, "must be a function"),
  release: optionalFunction,
});

/** Checks a host's registry, and joins it with what is built in. */
export function readRegistry(registry: unknown = {}): CheckedRegistry {
  const given = readOrThrow(registrySchema, registry, "registry");
  const section = <Entry>(
    key: keyof typeof given,
    read: (value: unknown, where: string, name: string) => Entry,
    builtIn: ReadonlyMap<string, Entry> = new Map(),
  ): Map<string, Entry> => {
    const entries = new Map(builtIn);
    for (const [entry, value] of Object.entries(given[key] ?? {})) {
      const where = fieldName(["registry", key, entry]);
      entries.set(readOrThrow(name, entry, where), read(value, where, entry));
    }
    return entries;
  };
  const parts = {
    shapes: section("shapes", readShape, builtInShapes),
    drivers: section(
      "drivers",
      (value, where) => readOrThrow(driverSchema, value, where) && (value as Driver),
    ),
    behaviours: behaviourSection
      ? section("behaviours", behaviourSection.read, behaviourSection.builtIn)
      : new Map(),
  };
  return {
    ...parts,
    definitions: section("definitions", (value, where) => readDefinition(value, where, parts)),
  };
}

function readShape(value: unknown, where: string, shapeName: string): ShapeDefinition {
  const shape = readOrThrow(shapeSchema, isObject(value) ? value : { slots: value }, where);
  if (!Array.isArray(shape.slots)) return shape;
  try {
    layOut(shapeName, shape, {
      count: Math.max(1, shape.slots.length),
      files: undefined,
      spacing: 1,
      width: 1,
      standing: [],
    });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
  return shape;
}

function readDefinition(
  value: unknown,
  where: string,
  registry: Omit<CheckedRegistry, "definitions">,
): Definition {
  const definition = readOrThrow(definitionSchema, value, where);
  const need = (
    field: string,
    kind: string,
    word: string | undefined,
    isKnown: boolean,
    known: Iterable<string>,
  ): void => {
    if (word === undefined || isKnown) return;
    throw new InputError(
      `${where}.${field}: there is no ${kind} ${quote(word)}; ${suggest(word, [...known])}`,
    );
  };
  const needEntry = (
    field: string,
    kind: string,
    word: string | undefined,
    entries: ReadonlyMap<string, unknown>,
  ): void => need(field, kind, word, entries.has(word ?? ""), entries.keys());
  const needRole = (field: string, role: string | undefined): void =>
    need(field, "role", role, allowsRole(definition, role ?? ""), Object.keys(definition.roles ?? {}));

  definition.shapes?.forEach((shape, index) =>
    needEntry(`shapes[${index}]`, "shape", shape, registry.shapes),
  );
  needEntry("behaviour", "behaviour", definition.behaviour, registry.behaviours);
  needEntry("driver", "driver", definition.driver, registry.drivers);
  needRole("leader", definition.leader);
  definition.members?.forEach(({ role }, index) => needRole(`members[${index}].role`, role));
  definition.slots?.forEach((rule, index) => {
    for (const key of ["roles", "preferredRoles"] as const)
      for (const role of rule[key] ?? []) needRole(`slots[${index}].${key}`, role);
  });
  const refusal = refuseRoles(definition, defaultRoles(definition));
  if (refusal)
    throw new InputError(`${where}.members: ${refusal.message}; raise the capacity, or list fewer`);
  return definition;
}
