import * as z from "zod";
import { facing, fields, name, point, speed, tags, tickCount } from "./values.ts";

export const modifierSchema = fields({
  id: name.optional().describe("Its name on its squad or unit, where it replaces one of the same id."),
  priority: z.number().optional().describe("Higher is applied later, and so wins. Default 0."),
  ticks: tickCount.min(1).optional().describe("It expires after this many ticks."),
  speedShare: z
    .number()
    .min(0.01)
    .max(10)
    .optional()
    .describe("Multiplies the top speed, together with every other."),
  maxSpeed: speed.optional().describe("Metres a second that a unit may not exceed."),
  offset: point.optional().describe("Metres from the slot: x to the squad's right, y ahead."),
  position: point.optional().describe("Stand here instead of on the slot."),
  hold: z.boolean().optional().describe("Stay put."),
  facing: facing.optional().describe("Face this way."),
  tags: tags.optional().describe("Added to the intent's tags."),
});

/** A change to intents that lasts until it expires or is removed. */
export type Modifier = z.input<typeof modifierSchema>;

/** A modifier in force. `until` is the tick at which it expires. */
export type ModifierView = Omit<Modifier, "ticks"> & { id: string; until: number | null };
