import * as z from "zod";
import { hostData, type Json } from "./data.ts";
import type { UnstampedEvent } from "./events.ts";
import { LIMITS } from "./limits.ts";
import { modifierSchema } from "./modifier.ts";
import { orderSchema } from "./orders.ts";
import { quote } from "./text.ts";
import { fields, list, name, point, tickCount, variants } from "./values.ts";
import type { Vec } from "./vec.ts";
import type { SquadView } from "./views.ts";

export const deadlineEffect = fields({
  type: z.literal("deadline"),
  event: name.describe("The type of the event to send. It replaces an earlier deadline for that event."),
  ticks: tickCount.optional().describe("Ticks from now; at least one passes."),
  seconds: z.number().min(0).max(1e6).optional().describe("Seconds of battle time, added to `ticks`."),
}).describe("Be sent an event later.");

export type DeadlineEffect = z.output<typeof deadlineEffect>;

/** An event of the host's own, for a squad's behaviours. Its other fields are plain data. */
export type Signal = { type: string; [field: string]: Json | undefined };

/** A signal as it may be given. One whose type is an interface is no `Signal` to the compiler. */
export type SignalInput = Signal | { type: string };

/** How the types of XState's events, and of those that the battle tells a behaviour, begin. */
const RESERVED = /^(xstate|musterline|behaviour|enemy|members|order|squad|unit)\./;

export const signalSchema = z
  .looseObject({
    type: name.refine((type) => !RESERVED.test(type), {
      error: ({ input }) =>
        `types that begin with ${quote(String(input).replace(/\..*/s, "."))} are the battle's own; choose another`,
    }),
  })
  .check((read) => {
    const data = hostData.safeParse(read.value);
    if (data.success) Object.assign(read.value, data.data);
    else read.issues.push({ code: "custom", input: read.value, message: data.error.issues[0].message });
  }) as z.ZodType as z.ZodType<Signal, SignalInput>;

/** A host's vector, such as three.js's, is an instance of a class. Only its `x` and `y` are kept. */
function withPlainVectors(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > LIMITS.dataDepth) return value;
  if (Array.isArray(value)) return value.map((item) => withPlainVectors(item, depth + 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return point.safeParse(value).data ?? value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withPlainVectors(item, depth + 1)]),
  );
}

/** What a behaviour's machine is started with. */
export const behaviourInput = z
  .preprocess((value) => withPlainVectors(value), z.json())
  .optional()
  .describe("Plain data for its machine. Default {}.");

const choice = fields({ name: name.describe("Built in, or in the registry."), input: behaviourInput });

/** The behaviours that a squad starts with: a name, a name with input, or a list of those. */
export const behaviourChoices = z.union(
  [name, choice, list(z.union([name, choice]), LIMITS.behaviours)],
  `must be a name, or { name, input }, or a list of up to ${LIMITS.behaviours} of those`,
);

export type BehaviourChoices = z.output<typeof behaviourChoices>;

/** Which behaviour, and the input for its machine. */
export type BehaviourChoice = { name: string; input?: unknown };

export const listChoices = (choices: BehaviourChoices = []): BehaviourChoice[] =>
  [choices].flat().map((each) => (typeof each === "string" ? { name: each } : each));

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
  deadlineEffect,
  fields({
    type: z.literal("watch"),
    within: z
      .number()
      .gt(0)
      .max(30_000)
      .describe("Metres to an enemy squad's centre: to walk, or to shoot if that is in range."),
    squad: name.optional().describe("The only enemy to watch for. Default: any."),
    at: point.optional().describe("Where to measure from. Default: the squad's own centre."),
  }).describe("Be told when an enemy comes near, and when none is left."),
  fields({ type: z.literal("takeControl") }).describe("Have the squad refuse everyone else's orders."),
  fields({
    type: z.literal("signal"),
    event: signalSchema,
    squad: name.optional().describe("Default: its own squad, whose other behaviours hear it."),
  }).describe("Send an event to a squad's behaviours."),
]);

/** What a behaviour emits. A modifier, deadline, watch or control from a state's `entry` ends with that state. `Own` is the host's orders that it gives. */
export type BehaviourEffect<Own extends { type: string } = never> =
  z.input<typeof behaviourEffectSchema> | (Own extends unknown ? { type: "command"; order: Own } : never);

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
  | Narrowed<
      UnstampedEvent,
      "squad.activated" | "unit.died" | "unit.dismissed" | "unit.slotless" | "unit.hit"
    >;

/** What a behaviour hears, with the tick and a view of its squad. `Own` names its deadlines and signals, or gives their shapes. */
export type BehaviourEvent<Own extends string | { type: string } = never> = (
  BehaviourNews | (Own extends string ? { type: Own } : Own)
) & { tick: number; view: SquadView };
