import { recordOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Modifier } from "../../model/modifier.ts";
import type { Vec } from "../../model/vec.ts";
import type { Effect } from "./actor.ts";
import { addModifier, removeModifier } from "../modifiers/index.ts";
import { ticksIn, type World } from "../../actors/world.ts";

/** Modifiers, deadlines and watches that one behaviour may have at once. */
const MOST_EFFECTS = 2000;

export type Watch = { type: "watch"; state: string | null; within: number; at?: Vec; isNear: boolean };

type ScopedModifier = {
  type: "modifier";
  state: string | null;
  modifier: Modifier;
  unit?: string;
  /** The last tick that it shapes. */
  until: number | null;
  /** Its id in the battle, while it is in force. */
  applied: string | null;
};

/** What a behaviour keeps until `state` ends or, with none, until the behaviour does. */
export type ScopedEffect =
  Watch | ScopedModifier | { type: "deadline"; state: string | null; event: string; tick: number };

/** The holds without those that have `ended`, whose modifiers are taken off. */
export function dropEffects(
  world: World,
  holds: readonly ScopedEffect[],
  ended: (hold: ScopedEffect) => boolean,
): ScopedEffect[] {
  for (const hold of holds) if (hold.type === "modifier" && ended(hold)) lift(world, hold);
  return holds.filter((hold) => !ended(hold));
}

/** The holds after one effect. A modifier's id is the behaviour's own name for it, so squads can share a chart. */
export function applyEffect(
  world: World,
  holds: readonly ScopedEffect[],
  effect: Exclude<Effect, { type: "command" }>,
): ScopedEffect[] {
  const { ticks } = world.clock;
  const { state } = effect;
  const without = (ended: (hold: ScopedEffect) => boolean): ScopedEffect[] =>
    dropEffects(world, holds, ended);
  const withoutModifier = (id: string | undefined): ScopedEffect[] =>
    without((hold) => hold.type === "modifier" && id !== undefined && hold.modifier.id === id);
  if (holds.length > MOST_EFFECTS)
    throw new Error(`it is past the limit of ${MOST_EFFECTS} modifiers, deadlines and watches`);
  switch (effect.type) {
    case "left":
      return without((hold) => hold.state === state);
    case "removeModifier":
      return withoutModifier(effect.modifier);
    case "addModifier": {
      const { modifier, unit } = effect;
      const rest = withoutModifier(modifier.id);
      if (rest.filter((hold) => hold.type === "modifier" && hold.unit === unit).length >= LIMITS.modifiers)
        throw new Error(`it is past the limit of ${LIMITS.modifiers} modifiers on one squad or unit`);
      const until = modifier.ticks === undefined ? null : ticks + modifier.ticks;
      return [...rest, { type: "modifier", state, modifier, unit, until, applied: null }];
    }
    case "deadline": {
      const { event } = effect;
      const tick = ticks + Math.max(1, (effect.ticks ?? 0) + ticksIn(world, effect.seconds ?? 0));
      const rest = without((hold) => hold.type === "deadline" && hold.event === event);
      return [...rest, { type: "deadline", state, event, tick }];
    }
    case "watch":
      return [...holds, { ...effect, isNear: false }];
  }
}

/** Puts modifiers in force, but for those that would keep an outranked squad from obeying. Drops the spent. */
export function applyModifiers(
  world: World,
  squad: string,
  holds: readonly ScopedEffect[],
  outranked: boolean,
): ScopedEffect[] {
  const { ticks } = world.clock;
  const isSpent = ({ until, unit, applied }: ScopedModifier): boolean =>
    (applied === null ? until !== null && until <= ticks : !world.field.modifiers.byId.has(applied)) ||
    (unit !== undefined && recordOf(world.field, unit)?.squad !== squad);
  const kept = dropEffects(world, holds, (hold) => hold.type === "modifier" && isSpent(hold));
  for (const hold of kept) {
    if (hold.type !== "modifier") continue;
    const { modifier, unit, until } = hold;
    if (outranked && (modifier.hold || modifier.position)) lift(world, hold);
    else
      hold.applied ??= addModifier(world, unit === undefined ? "squad" : "unit", unit ?? squad, {
        ...modifier,
        id: undefined,
        ticks: until === null ? undefined : until - ticks,
      });
  }
  return kept;
}

function lift(world: World, hold: ScopedModifier): void {
  if (hold.applied !== null) removeModifier(world, hold.applied);
  hold.applied = null;
}
