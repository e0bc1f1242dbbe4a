import * as z from "zod";
import { behaviourChoices } from "./behaviour.ts";
import { LIMITS } from "./limits.ts";
import type { Slot } from "./shape.ts";
import { troopName } from "./troops.ts";
import { fields, headcount, list, name, oneOf, speed, tags } from "./values.ts";

/** The cost, in square metres, of putting a member in a slot. Lower is better; it must be finite. */
export type Score = (member: { id: string; role: string; tags: readonly string[] }, slot: Slot) => number;

const roles = list(name, 64);

const slotRule = fields({
  where: oneOf(["all", "front", "rear", "flanks", "centre", "frontCentre", "rearCentre"]).describe(
    "The slots that it applies to, in any shape.",
  ),
  roles: roles.optional().describe("Only these roles may stand there."),
  tags: tags.optional().describe("Only members with all of these tags may stand there."),
  preferredRoles: roles.optional().describe("These roles are chosen first."),
  preferredTags: tags.optional().describe("Members with these tags are chosen first."),
  priority: z.number().optional().describe("Higher is filled first."),
  score: z.number().optional().describe("Square metres added to the cost of filling it."),
});

export const definitionSchema = fields({
  roles: z
    .record(
      name,
      fields({
        capacity: headcount.optional(),
        troop: troopName.optional(),
        tags: tags.optional(),
        topSpeed: speed.optional(),
      }),
    )
    .optional()
    .describe(
      "The roles that members may have, each with its capacity, troop, tags and top speed. Default: any.",
    ),
  members: list(fields({ role: name, count: headcount.default(1) }), LIMITS.members)
    .optional()
    .describe("Who a new squad has, unless the request says."),
  capacity: headcount.default(LIMITS.members).describe("The most members."),
  leader: name.optional().describe('The role that passes to a successor. Default "leader".'),
  troop: troopName.optional().describe("Its troop, and so the default formation."),
  shapes: list(name, 256, 1)
    .optional()
    .describe("The shapes allowed; the first is the default. Default: all."),
  files: headcount.optional().describe("How many stand abreast."),
  spacing: z.number().min(0.1).max(100).optional().describe("Metres between neighbouring slots."),
  slots: list(slotRule, 64)
    .optional()
    .describe("What slots ask of their holders. A later rule overrides an earlier."),
  score: z
    .custom<Score>((value) => typeof value === "function", "must be a function")
    .optional()
    .describe("A function of a member and a slot: square metres added to the cost of that pair."),
  response: fields({
    arrivalRadius: z
      .number()
      .min(0.01)
      .max(50)
      .optional()
      .describe("Metres from its slot at which a member stops."),
    catchUpSpeed: speed
      .optional()
      .describe("The most, in metres a second, that a member adds to regain its slot."),
    facing: oneOf(["formation", "movement"])
      .optional()
      .describe("Which way a member faces while far from its slot."),
  })
    .optional()
    .describe("How members answer their slots."),
  tags: tags.optional().describe("Labels on the squad and on its members' intents."),
  behaviour: behaviourChoices
    .optional()
    .describe("What a new squad runs: a name, `{ name, input }`, or a list."),
  driver: name.optional().describe("The driver that acts on its intents."),
});

/** A kind of squad, as the host writes it. */
export type SquadDefinition = z.input<typeof definitionSchema>;

/** A kind of squad, checked. */
export type Definition = z.output<typeof definitionSchema>;
export type SlotRule = z.output<typeof slotRule>;
