import { refresh, type AppliedModifier } from "../../field/units/modifiers.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Modifier } from "../../model/modifier.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { Feature } from "../../actors/feature.ts";
import { generateId, type World } from "../../actors/world.ts";

/** Why a squad or a unit can have no more modifiers, if that is so. */
export function refuseModifier(
  { field }: World,
  on: AppliedModifier["on"],
  target: string,
): Refusal | undefined {
  if (field.modifiers.on(on, target).length >= LIMITS.modifiers)
    return refuse("overLimit", `${on} ${quote(target)} is at the limit of ${LIMITS.modifiers} modifiers`);
}

/** Puts a modifier on a squad or a unit that exists, and returns its id. */
export function addModifier(
  world: World,
  on: AppliedModifier["on"],
  target: string,
  modifier: Modifier,
): string {
  const { modifiers } = world.field;
  const id = modifier.id ?? generateId(world, "modifier", (taken) => modifiers.byId.has(taken));
  // It shapes the intents of that many ticks, and goes as the next begins.
  const applied = {
    id,
    on,
    target,
    modifier,
    until: modifier.ticks === undefined ? null : world.clock.ticks + modifier.ticks + 1,
  };
  modifiers.add(applied);
  keepDeadline(world, applied);
  refreshTarget(world, applied);
  return id;
}

/** Takes a modifier off, if it is still in force. */
export function removeModifier(world: World, id: string): void {
  const applied = world.field.modifiers.byId.get(id);
  if (!applied) return;
  world.field.modifiers.remove(applied);
  refreshTarget(world, applied);
}

function refreshTarget({ field }: World, { on, target }: AppliedModifier): void {
  const rows = on === "squad" ? field.anchors.get(target)?.rows : [field.rows.get(target)];
  for (const row of rows ?? []) if (row !== undefined) refresh(field, row);
}

function keepDeadline(world: World, applied: AppliedModifier): void {
  if (applied.until === null) return;
  world.deadlines.set(applied.until, `modifier ${applied.id}`, () => {
    if (world.field.modifiers.byId.get(applied.id) === applied) removeModifier(world, applied.id);
  });
}

/** Ends modifiers when their time or their squad does. */
export function modifiersPart(world: World): Feature {
  const { modifiers } = world.field;
  world.squads.on("disbanded", (squad) =>
    modifiers.on("squad", squad).forEach((applied) => modifiers.remove(applied)),
  );
  return {
    name: "modifiers",
    restore: () => modifiers.byId.forEach((applied) => keepDeadline(world, applied)),
  };
}
