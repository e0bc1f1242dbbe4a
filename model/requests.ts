import * as z from "zod";
import { behaviourChoices, behaviourInput, signalSchema } from "./behaviour.ts";
import { hostData } from "./data.ts";
import { enlistmentFields, tier } from "./enlisted.ts";
import { LIMITS } from "./limits.ts";
import { memberSchema } from "./member.ts";
import { modifierSchema } from "./modifier.ts";
import { orderSchema } from "./orders.ts";
import { RELATIONS } from "./relation.ts";
import type { Result } from "./result.ts";
import { taskSchema } from "./task.ts";
import { formationChoice, troopName } from "./troops.ts";
import {
  facing,
  fields,
  formationId,
  headcount,
  list,
  message,
  name,
  oneOf,
  point,
  tickCount,
  variants,
} from "./values.ts";

const members = list(memberSchema, LIMITS.members, 1);

const squadFields = {
  id: name.optional().describe("Generated if left out."),
  side: name,
  at: point.describe("The centre of its slots."),
  facing: facing.optional().describe("Default { x: 0, y: 1 }."),
  definition: name.optional().describe("A definition in the registry."),
  size: headcount.optional().describe("How many members; or give `members`."),
  members: members.optional(),
  shape: name.optional().describe('Default "line".'),
  files: headcount.optional().describe("How many stand abreast."),
  spacing: z
    .number()
    .min(0.1)
    .max(100)
    .optional()
    .describe("Metres between slots; never less than a member's width."),
  formation: formationChoice.optional().describe("Default: that of its troop."),
  troop: troopName
    .optional()
    .describe("Default: its members' commonest if each names one, or that of its formation, or infantry."),
  owner: name.optional().describe("The peer who commands it."),
  lord: z.boolean().optional().describe("Its first member is the side's lord."),
  delay: tickCount.optional().describe("Ticks before it spawns, counted from `start()` in a lobby."),
  behaviour: behaviourChoices
    .optional()
    .describe("In place of its definition's: a name, `{ name, input }`, or a list."),
  driver: name.optional().describe("A driver in the registry."),
  data: hostData.optional().describe("The host's own, shown as the view's `data`."),
};

const type = z.literal;

// A typed array, or the plain array that it becomes in JSON. The handler checks the numbers, without a copy.
const numbers = z.custom<ArrayLike<number>>(
  (value) => Array.isArray(value) || value instanceof Float64Array || value instanceof Float32Array,
  "must be a Float64Array, a Float32Array or an array of numbers",
);

/** Everything that can be asked of a battle. The API, scenarios, the wire and recordings all use it. */
export const requestSchema = variants([
  fields({ type: type("start") }).describe("Leave the lobby."),
  fields({ type: type("createSquad"), ...squadFields }).describe("Create a squad and its members."),
  fields({ type: type("recruit"), squad: name, members }).describe("Add new members, at the rear."),
  fields({ type: type("dismiss"), unit: name }).describe("Take a unit off the field; it is no casualty."),
  fields({ type: type("disband"), squad: name }).describe("Dismiss every member."),
  fields({ type: type("transfer"), unit: name, to: name }).describe("Move a unit to a squad of its side."),
  fields({ type: type("detach"), unit: name }).describe(
    "Take a unit out of its squad; it stays on the field.",
  ),
  fields({ type: type("merge"), into: name, from: name }).describe("Move all of one squad into another."),
  fields({ type: type("split"), squad: name, units: list(name, LIMITS.members, 1) }).describe(
    "Form a new squad from some of the members.",
  ),
  fields({ type: type("setRole"), unit: name, role: name }).describe("Change a member's role."),
  fields({ type: type("setOwner"), squad: name, owner: name.nullable() }).describe(
    "Give a squad to a peer, whose side it joins, or to nobody.",
  ),
  fields({ type: type("setDriver"), squad: name, driver: name.nullable() }).describe(
    "Change a squad's driver.",
  ),
  fields({
    type: type("setBehaviour"),
    squad: name,
    behaviour: name.nullable(),
    input: behaviourInput,
  }).describe("Start a behaviour in place of all that a squad has, or end them."),
  fields({ type: type("addBehaviour"), squad: name, behaviour: name, input: behaviourInput }).describe(
    "Start a behaviour beside those that a squad has.",
  ),
  fields({ type: type("removeBehaviour"), squad: name, behaviour: name }).describe("End one of them."),
  fields({
    type: type("signal"),
    squad: name,
    event: signalSchema.describe("A `type`, and any plain data."),
  }).describe("Send an event to each of a squad's behaviours."),
  fields({ type: type("appoint"), formation: formationId, unit: name.nullable() }).describe(
    "Make one of a formation's units its captain.",
  ),
  fields({
    type: type("kill"),
    unit: name,
    by: name.optional().describe("The killer, who may be gone."),
  }).describe("Report a death."),
  fields({
    type: type("damage"),
    unit: name,
    amount: z
      .number()
      .min(-LIMITS.health)
      .max(LIMITS.health)
      .describe("In foot soldiers' health. Below 0 heals."),
    by: name.optional().describe("The unit that dealt it, which may be gone."),
  }).describe("Wound or heal a unit."),
  fields({ type: type("setRelation"), a: name, b: name, relation: oneOf(RELATIONS) }).describe(
    "Make two sides allies, neutrals or enemies.",
  ),
  fields({ type: type("setData"), squad: name.optional(), unit: name.optional(), data: hostData }).describe(
    "Replace the host's own data on a squad or a unit.",
  ),
  fields({ type: type("setPosition"), unit: name, at: point, facing: facing.optional() }).describe(
    "Report where a unit stands, and which way it faces.",
  ),
  fields({
    type: type("setPositions"),
    x: numbers,
    y: numbers,
    facingX: numbers
      .optional()
      .describe("With `facingY`: which way each faces. A zero vector reports no facing."),
    facingY: numbers.optional(),
    rows: numbers.optional().describe("The rows that x and y are for. Default: every row, in order."),
  }).describe("Report where many units stand, by row."),
  fields({
    type: type("command"),
    squad: name.optional(),
    formation: formationId.optional(),
    order: orderSchema,
  }).describe("The host's order to a squad or a formation."),
  fields({
    type: type("addModifier"),
    squad: name.optional(),
    unit: name.optional(),
    modifier: modifierSchema,
  }).describe("Change the intents of a squad or a unit."),
  fields({
    type: type("removeModifier"),
    modifier: name.describe("What `addModifier` returned; or, with `squad` or `unit`, the modifier's id."),
    squad: name.optional(),
    unit: name.optional(),
  }).describe("Undo a modifier."),
  fields({ type: type("assignTask"), task: taskSchema }).describe(
    "Give a task to the squads that suit it best.",
  ),
  fields({ type: type("cancelTask"), task: name }).describe("End a task."),
  fields({
    type: type("addObstacle"),
    id: name.optional(),
    min: point.optional(),
    max: point.optional(),
    points: z
      .array(point)
      .min(3)
      .max(LIMITS.polygonPoints)
      .optional()
      .describe("A simple polygon's corners, in order, in place of `min` and `max`."),
  }).describe("Block a rectangle or a polygon of ground."),
  fields({ type: type("removeObstacle"), obstacle: name }).describe("Clear it again."),
  fields({
    type: type("join"),
    peer: name,
    side: name,
    troop: troopName.optional().describe("Captain mode: the captain's troop."),
    definition: name
      .optional()
      .describe("Captain and enlisted modes: the definition of the player's own squad."),
    ...enlistmentFields,
  }).describe("A player arrives."),
  fields({ type: type("setTier"), peer: name, tier }).describe("Promote or demote an enlisted player."),
  fields({ type: type("changeSide"), peer: name, side: name }).describe("A player changes side."),
  fields({ type: type("disconnect"), peer: name }).describe("A player's connection drops."),
  fields({ type: type("reconnect"), peer: name }).describe("A player's connection is back."),
  fields({ type: type("leave"), peer: name }).describe("A player goes for good."),
  fields({
    type: type("chat"),
    message,
    to: name.optional().describe("A peer. Default: everyone."),
  }).describe("Write a line to the battle's chat."),
  fields({ type: type("log"), level: oneOf(["info", "warning", "error"]), message }).describe(
    "Write a line to the battle's log.",
  ),
  fields({ type: type("order"), peer: name, order: orderSchema }).describe(
    "A player's order to their own squads.",
  ),
]);

/** A request as it is written. */
export type Request = z.input<typeof requestSchema>;
export type RequestType = Request["type"];

/** A request that has passed its schema. */
export type Checked<Type extends RequestType = RequestType> = Extract<
  z.output<typeof requestSchema>,
  { type: Type }
>;

/** What `createSquad` takes. */
export type SquadSpec = Omit<Extract<Request, { type: "createSquad" }>, "type">;

/** What `join` takes. */
export type JoinSpec = Omit<Extract<Request, { type: "join" }>, "type">;

type Replies = {
  createSquad: { squad: string };
  split: { squad: string };
  recruit: { units: string[] };
  command: { order: string };
  order: { order: string };
  addModifier: { modifier: string };
  assignTask: { task: string };
  addObstacle: { obstacle: string };
};

/** What a request of one type returns. */
export type Reply<Type extends RequestType> = Result<Type extends keyof Replies ? Replies[Type] : object>;
