import * as z from "zod";
import { hasZ, NO_Z } from "./axes.ts";
import { LIMITS } from "./limits.ts";
import { facing, fields, formationId, headcount, list, name, point, speed, variants } from "./values.ts";
import type { Vec } from "./vec.ts";

export const addressing = {
  queue: z.boolean().optional().describe("Carry it out after the current orders, instead of replacing them."),
  squads: list(name, LIMITS.members, 1)
    .optional()
    .describe("In a peer's order: only these of the peer's squads."),
  formation: formationId.optional().describe("In a peer's order: only the peer's squads in this formation."),
};

const files = headcount.optional().describe("How many stand abreast.");

const target = name.optional().describe("An enemy squad. The order lasts until that is gone.");

export const orderSchema = variants([
  fields({
    type: z.literal("move"),
    to: point.describe("Where the centre of the slots goes."),
    facing: facing.optional().describe("The facing on arrival. Default: the way it travelled."),
    files,
    speed: speed.optional().describe("Metres a second, if slower than the squad's pace."),
    ...addressing,
  }).describe("March to a point."),
  fields({
    type: z.literal("follow"),
    unit: name
      .optional()
      .describe(
        "Any unit. The order is done when that is gone. Default: the owner's own unit, or else the squad's leader.",
      ),
    distance: z
      .number()
      .min(0)
      .max(1000)
      .optional()
      .describe("Metres from the unit to the front rank. Default: `figures.followGap`."),
    ...addressing,
  }).describe("Keep behind a unit."),
  fields({ type: z.literal("charge"), target, ...addressing }).describe(
    "Run at the target, or at the nearest enemy until none is left.",
  ),
  fields({ type: z.literal("advance"), target, ...addressing }).describe(
    "March to within reach of the target or the nearest enemy, or to missile range.",
  ),
  fields({ type: z.literal("fallBack"), ...addressing }).describe("Step back a short way, facing the enemy."),
  fields({ type: z.literal("retreat"), ...addressing }).describe("Turn and run from the nearest enemy."),
  fields({ type: z.literal("stop"), ...addressing }).describe("Halt and hold."),
  fields({
    type: z.literal("shape"),
    shape: name.describe("A built-in shape, or one in the registry."),
    files,
    ...addressing,
  }).describe("Take a shape. A march goes on."),
  fields({
    type: z.literal("face"),
    facing: z
      .union([facing, z.literal("enemy")], {
        error: ({ input }) => (hasZ(input) ? NO_Z : 'must be a vector that is not zero, or "enemy"'),
      })
      .describe('A direction, or "enemy".'),
    ...addressing,
  }).describe("Pivot about the centre. On the march, it sets the facing on arrival."),
  fields({
    type: z.literal("fire"),
    allowed: z.boolean().describe("False holds fire."),
    target: name.optional().describe("An enemy squad, to be shot at before any other while it is in range."),
    ...addressing,
  }).describe("Allow or forbid missiles."),
  fields({
    type: z.literal("mount"),
    mounted: z.boolean().describe("False dismounts."),
    ...addressing,
  }).describe("Dismount, or walk back to the mounts and ride."),
  fields({
    type: z.literal("delegate"),
    on: z.boolean().describe("False takes it back."),
    ...addressing,
  }).describe("Hand the squad to the team AI."),
  fields({
    type: z.literal("steer"),
    to: point.nullable().describe("Null sends the unit back to its slot."),
    ...addressing,
  }).describe("Move a peer's own unit alone."),
]);

/** An order as it is given. */
export type Order = z.input<typeof orderSchema>;

/** An explicit order came from a peer or the host. The others are made inside the battle. */
export type OrderSource = "explicit" | "behaviour" | "task" | "ai";

/** The machine that made an order: a behaviour, by name, or the host's order of which it is a part, by id. */
export type Maker = { behaviour?: string; partOf?: string };

/** Who gives an order. The parts of a host's order are given in the name of whoever gave that. */
export type Giver = Maker & { source: OrderSource; peer: string | null };

/** An order on its way through a squad. */
export type IssuedOrder = Giver & { id: string; order: Order; groupTarget?: GroupTarget };

const BUILT_IN = new Set<string>(orderSchema.options.map(({ shape }) => shape.type.value));

/** Whether an order is one of the registry's. */
export const isHostOrder = ({ type }: { type: string }): boolean => !BUILT_IN.has(type);

/** What an order says, without its type and whom it is for. */
export const fieldsOf = (order: object): object =>
  Object.fromEntries(
    Object.entries(order).filter(
      ([key, value]) => value !== undefined && key !== "type" && !Object.hasOwn(addressing, key),
    ),
  );

/** Where one squad goes in a move that several were given together. */
export type GroupTarget = { to: Vec; facing: Vec; speed: number };

/** How an order ended. */
export type Outcome = "done" | "blocked" | "replaced" | "dropped";

/** Where a squad is sent, and how. */
export type Destination = {
  to: Vec;
  /** Null: the way it travelled. */
  facing: Vec | null;
  /** The most, in metres a second. */
  speed: number;
  /**
   * Only a `march` makes room for allies. A `backStep` keeps its facing, and a `run` breaks the shape's pace. A `follow`
   * keeps `behind` a goal that moves, and `giveWay` is a follower's back step out of its captain's way.
   */
  gait: "march" | "backStep" | "pursue" | "run" | "follow" | "giveWay";
  /** Metres along its path that the squad's centre stays short of `to`. */
  behind?: number;
};

/** The enemy squad that an order names, if it names one. */
export const targetOf = (order: Order | undefined): string | undefined =>
  order?.type === "charge" || order?.type === "advance" || order?.type === "fire" ? order.target : undefined;

/** A copy that shares nothing with the order, at a tenth of the cost of `structuredClone`. */
export function copyOrder(order: Order): Order {
  if (isHostOrder(order)) return structuredClone(order);
  const copy: Record<string, unknown> = { ...order };
  for (const [key, value] of Object.entries(order)) {
    if (typeof value === "object" && value !== null)
      copy[key] = Array.isArray(value) ? [...value] : { ...value };
  }
  return copy as Order;
}
