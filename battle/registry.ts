import * as z from "zod";
import { listChoices } from "../model/behaviour.ts";
import { definitionSchema, type Definition } from "../model/definition.ts";
import type { Driver } from "../model/driver.ts";
import { InputError } from "../model/input-error.ts";
import { LIMITS } from "../model/limits.ts";
import { fieldName, readOrThrow } from "../model/problems.ts";
import {
  refuseUnregistered,
  type CheckedRegistry,
  type Registry,
  type RegistrySection,
} from "../model/registry.ts";
import type { Refusal } from "../model/result.ts";
import type { Settings } from "../model/settings.ts";
import type { ShapeDefinition } from "../model/shape.ts";
import { troopSchema } from "../model/troops.ts";
import { fields, name, oneOf, PAST_LIMIT } from "../model/values.ts";
import { allowsRole, defaultMembers, refuseRoles } from "../rules/roles.ts";
import { builtInShapes } from "../rules/shapes/built-in.ts";
import { layOut } from "../rules/shapes/lay-out.ts";
import { troopTable } from "../rules/troop-table.ts";
import { featureSections } from "./features.ts";

const isFunction = (value: unknown): boolean => typeof value === "function";
const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const optionalFunction = z.custom(isFunction, "must be a function").optional();
const byName = z
  .custom<object>(isObject, "must be an object whose keys are names")
  .refine(
    (entries) => Object.keys(entries).length <= LIMITS.registryEntries,
    `${PAST_LIMIT} ${LIMITS.registryEntries} entries`,
  )
  .optional();
const registrySchema = fields({
  troops: byName,
  definitions: byName,
  shapes: byName,
  drivers: byName,
  behaviours: byName,
  orders: byName,
  modes: byName,
  damage: optionalFunction,
});

const shapeSchema = fields({
  slots: z.custom<ShapeDefinition["slots"]>(
    (value) => isFunction(value) || Array.isArray(value),
    "must be a list of offsets, or a function that returns one",
  ),
  spacing: z.number().min(0.1).max(100).optional(),
  pace: z.number().gt(0).max(1).optional(),
  facesOut: z.boolean().optional(),
  stance: oneOf(["wall", "loose"]).optional(),
});

const driverSchema = z.object({
  acquire: optionalFunction,
  apply: z.custom(isFunction, "must be a function"),
  release: optionalFunction,
});

/** Checks a host's registry, and joins it with what is built in and with the definitions in the settings. */
export function readRegistry(
  settings: Pick<Settings, "figures" | "definitions">,
  registry: unknown = {},
): CheckedRegistry {
  const given = readOrThrow(registrySchema, registry, "registry");
  const section = <Entry>(
    key: Exclude<keyof typeof given, "damage">,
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
  const ofFeature = <Entry>(
    key: keyof Registry & keyof typeof featureSections,
    own?: RegistrySection<Entry>,
  ): Map<string, Entry> => (own ? section(key, own.read, own.builtIn) : new Map());
  const parts = {
    troops: troopTable(
      settings.figures,
      section("troops", (value, at) => readOrThrow(troopSchema, value, at)),
    ),
    damage: given.damage as Registry["damage"],
    shapes: section("shapes", readShape, builtInShapes),
    drivers: section("drivers", (value, at) => readOrThrow(driverSchema, value, at) && (value as Driver)),
    behaviours: ofFeature("behaviours", featureSections.behaviours),
    orders: ofFeature("orders", featureSections.orders),
    modes: ofFeature("modes", featureSections.modes),
  };
  const definitions = section("definitions", (value, at) => readDefinition(value, at, parts));
  for (const [entry, value] of Object.entries(settings.definitions ?? {})) {
    const where = fieldName(["config", "definitions", entry]);
    if (definitions.has(entry))
      throw new InputError(`${where}: the registry has one of that name; rename either`);
    definitions.set(entry, readDefinition(value, where, parts));
  }
  return { ...parts, definitions };
}

function readShape(value: unknown, where: string, shapeName: string): ShapeDefinition {
  const shape = readOrThrow(shapeSchema, isObject(value) ? value : { slots: value }, where);
  if (!Array.isArray(shape.slots)) return shape;
  try {
    const count = Math.max(1, shape.slots.length);
    layOut(shapeName, shape, { count, files: undefined, spacing: 1, width: 1, standing: [] });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
  return shape;
}

function readDefinition(
  value: unknown,
  where: string,
  entries: Omit<CheckedRegistry, "definitions">,
): Definition {
  const definition = readOrThrow(definitionSchema, value, where);
  const need = (field: string, refusal: Refusal | undefined): void => {
    if (refusal) throw new InputError(`${where}.${field}: ${refusal.message}`);
  };
  const roles = new Map(Object.entries(definition.roles ?? {}));
  const needRole = (field: string, role: string | undefined): void =>
    need(field, allowsRole(definition, role ?? "") ? undefined : refuseUnregistered("role", role, roles));

  definition.shapes?.forEach((shape, index) =>
    need(`shapes[${index}]`, refuseUnregistered("shape", shape, entries.shapes)),
  );
  need("behaviour", featureSections.refuseChoices?.(listChoices(definition.behaviour), entries.behaviours));
  need("driver", refuseUnregistered("driver", definition.driver, entries.drivers));
  need("troop", refuseUnregistered("troop", definition.troop, entries.troops));
  for (const [role, { troop }] of roles)
    need(fieldName(["roles", role, "troop"]), refuseUnregistered("troop", troop, entries.troops));
  needRole("leader", definition.leader);
  definition.members?.forEach(({ role }, index) => needRole(`members[${index}].role`, role));
  definition.slots?.forEach((rule, index) => {
    for (const key of ["roles", "preferredRoles"] as const)
      for (const role of rule[key] ?? []) needRole(`slots[${index}].${key}`, role);
  });
  const refusal = refuseRoles(definition, defaultMembers(definition));
  if (refusal)
    throw new InputError(`${where}.members: ${refusal.message}; raise the capacity, or list fewer`);
  return definition;
}
