import * as z from "zod";
import type { UnstampedEvent } from "./events.ts";
import { modifierSchema } from "./modifier.ts";
import { orderSchema } from "./orders.ts";
import { fields, name, point, tickCount, variants } from "./values.ts";
import type { Vec } from "./vec.ts";
import type { SquadView } from "./views.ts";

export const behaviourEffectSchema = variants([
  fields({ type: z.literal("command"), order: orderSchema }).describe("Give the squad an order."),
  fields({
    type: z.literal("addModifier"),
    modifier: modifierSchema,
    unit: name.optional().describe("One member. Default: the whole squad."),
  }).describe("Change the squad's intents."),
  fields({
    type: z.literal("removeModifier"),
    modifier: name.describe("The `id` that the behaviour gave it."),
  }).describe("Undo one of the behaviour's modifiers early."),
  fields({
    type: z.literal("deadline"),
    event: name.describe("The type of the event to send. It replaces an earlier deadline for that event."),
    ticks: tickCount.optional().describe("Ticks from now; at least one passes."),
    seconds: z.number().min(0).max(1e6).optional().describe("Seconds of battle time, added to `ticks`."),
  }).describe("Be sent an event later."),
  fields({
    type: z.literal("watch"),
    within: z.number().gt(0).max(30_000).describe("Metres to an enemy squad's centre."),
    at: point.optional().describe("Where to measure from. Default: the squad's own centre."),
  }).describe("Be told when an enemy comes near, and when none is left."),
]);

/** What a behaviour emits. A modifier, deadline or watch from a state's `entry` ends with that state. */
export type BehaviourEffect = z.input<typeof behaviourEffectSchema>;

/** The nearest enemy squad that a watch has seen. `distance` is in metres. */
export type Sighting = { squad: string; centre: Vec; distance: number; members: number };

type Narrowed<Event, Type> = Event extends { type: infer Own }
  ? Own extends Type
    ? Omit<Event, "type"> & { type: Own }
    : never
  : never;

/** What a behaviour is told, before it is stamped. `own` is whether the order was the behaviour's. */
export type BehaviourNews =
  | { type: "behaviour.started" }
  | { type: "behaviour.outranked" }
  | { type: "behaviour.resumed" }
  | { type: "enemy.near"; within: number; enemy: Sighting }
  | { type: "enemy.gone"; within: number }
  | { type: "members.changed"; joined: string[]; left: string[] }
  | (Narrowed<UnstampedEvent, "squad.arrived" | "squad.blocked" | "order.ended"> & { own: boolean })
  | Narrowed<UnstampedEvent, "squad.activated" | "unit.died" | "unit.dismissed" | "unit.slotless">;

/** What a behaviour hears, with the tick and a view of its squad. `Deadline` names the events of its own deadlines. */
export type BehaviourEvent<Deadline extends string = never> = (
  BehaviourNews | (Deadline extends string ? { type: Deadline } : never)
) & { tick: number; view: SquadView };
