import * as z from "zod";
import { fields, name, point, variants } from "./values.ts";

export const taskSchema = fields({
  id: name.optional().describe("Generated if left out."),
  side: name.describe("Whose squads may take it."),
  goal: variants([
    fields({ type: z.literal("hold"), at: point }),
    fields({ type: z.literal("attack"), squad: name }),
  ]),
});

/** Work for whichever squads suit it best. */
export type Task = z.input<typeof taskSchema>;
