import type * as z from "zod";
import type { Emitted } from "../../actors/host/host-actor.ts";
import type { Needs } from "../../actors/world.ts";
import { recordOf } from "../../field/units/unit-table.ts";
import type { behaviourEffectSchema } from "../../model/behaviour.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Checked } from "../../model/requests.ts";
import type { Vec } from "../../model/vec.ts";

type Deps = Needs<"field" | "clock" | "requests">;

export type Effect = z.output<typeof behaviourEffectSchema>;
export type CheckedEffect = Emitted<Effect>;

export type Watch = {
  type: "watch";
  state: string | null;
  within: number;
  at?: Vec;
  squad?: string;
  isNear: boolean;
};

type ScopedModifier = {
  type: "modifier";
  state: string | null;
  modifier: Checked<"addModifier">["modifier"];
  unit?: string;
  /** The last tick that it shapes. */
  until: number | null;
  /** Its id in the battle, while it is in force. */
  applied: string | null;
};

/** What a behaviour keeps until `state` ends or, with none, until the behaviour does. */
export type ScopedEffect = Watch | ScopedModifier | { type: "takeControl"; state: string | null };

type Scoped = readonly ScopedEffect[];
type Test = (item: ScopedEffect) => boolean;

/** The scoped effects without those that have `ended`, whose modifiers are taken off. */
export function dropEffects(deps: Deps, scoped: Scoped, ended: Test): ScopedEffect[] {
  for (const item of scoped) if (item.type === "modifier" && ended(item)) lift(deps, item);
  return scoped.filter((item) => !ended(item));
}

/** The scoped effects after one effect. A modifier's id is the behaviour's own name for it, so squads can share a chart. */
export function applyEffect(
  deps: Deps,
  scoped: readonly ScopedEffect[],
  effect: Exclude<CheckedEffect, { type: "command" | "signal" }>,
): ScopedEffect[] {
  const { ticks } = deps.clock;
  const { state } = effect;
  const without = (ended: Test): ScopedEffect[] => dropEffects(deps, scoped, ended);
  const withoutModifier = (id: string | undefined): ScopedEffect[] =>
    without((item) => item.type === "modifier" && id !== undefined && item.modifier.id === id);
  if (scoped.length > LIMITS.effects)
    throw new Error(`it is past the limit of ${LIMITS.effects} modifiers and watches`);
  switch (effect.type) {
    case "left":
      return without((item) => item.state === state);
    case "removeModifier":
      return withoutModifier(effect.modifier);
    case "addModifier": {
      const { modifier, unit } = effect;
      const until = modifier.ticks === undefined ? null : ticks + modifier.ticks;
      return [
        ...withoutModifier(modifier.id),
        { type: "modifier", state, modifier, unit, until, applied: null },
      ];
    }
    case "takeControl":
      return [...without((item) => item.type === "takeControl" && item.state === state), effect];
    case "watch":
      return [...scoped, { ...effect, isNear: false }];
  }
}

/** Puts modifiers in force, but for those that would keep an outranked squad from obeying. Drops the spent. */
export function applyModifiers(
  deps: Deps,
  squad: string,
  scoped: Scoped,
  outranked: boolean,
): ScopedEffect[] {
  const { ticks } = deps.clock;
  const isSpent = ({ until, unit, applied }: ScopedModifier): boolean =>
    (applied === null ? until !== null && until <= ticks : !deps.field.modifiers.byId.has(applied)) ||
    (unit !== undefined && recordOf(deps.field, unit)?.squad !== squad);
  const kept = dropEffects(deps, scoped, (item) => item.type === "modifier" && isSpent(item));
  for (const item of kept) {
    if (item.type !== "modifier") continue;
    const { modifier, unit, until } = item;
    if (outranked && (modifier.hold || modifier.position)) lift(deps, item);
    else if (item.applied === null) {
      const reply = deps.requests.handle({
        type: "addModifier",
        ...(unit === undefined ? { squad } : { unit }),
        modifier: { ...modifier, id: undefined, ticks: until === null ? undefined : until - ticks },
      });
      if (!reply.ok) throw new Error(reply.message);
      item.applied = reply.modifier;
    }
  }
  return kept;
}

function lift(deps: Deps, item: ScopedModifier): void {
  if (item.applied !== null) deps.requests.handle({ type: "removeModifier", modifier: item.applied });
  item.applied = null;
}
