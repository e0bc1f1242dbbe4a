import type { Definition } from "../../model/definition.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";
import type { World } from "../world.ts";

export const definitionNamed = (
  { registry }: World,
  name: string | null | undefined,
): Definition | undefined => (name == null ? undefined : registry.definitions.get(name));

export const definitionOf = (world: World, squad: string): Definition | undefined =>
  definitionNamed(world, world.squads.of(squad).context.definition);

/** The refusal for a name that the registry lacks, if it does. */
export function refuseUnregistered(
  kind: string,
  name: string,
  known: ReadonlyMap<string, unknown>,
): Refusal | undefined {
  if (!known.has(name))
    return refuse("invalid", `there is no ${kind} ${quote(name)}; ${suggest(name, [...known.keys()])}`);
}

/** Why a squad of this kind cannot take a shape, if it cannot. */
export function refuseShape(
  world: World,
  definition: Definition | undefined,
  shape: string,
): Refusal | undefined {
  const unknown = refuseUnregistered("shape", shape, world.registry.shapes);
  if (unknown || !definition?.shapes || definition.shapes.includes(shape)) return unknown;
  return refuse(
    "invalid",
    `the squad's definition does not allow the shape ${quote(shape)}; ${suggest(shape, definition.shapes)}`,
  );
}

/** The roles of a squad's members, and of those that it is waiting for. */
export function rolesIn(world: World, squad: string): string[] {
  const { members, awaited } = world.squads.of(squad).context;
  const coming = awaited > 0 ? world.spawns.entries.filter((spawn) => spawn.squad === squad) : [];
  return [...members.map((member) => member.role), ...coming.map((spawn) => spawn.record.role)];
}
