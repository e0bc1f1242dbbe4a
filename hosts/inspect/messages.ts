import * as z from "zod";
import { SPEEDS, type PlaybackCommand, type UpdateRequest } from "../../formats/inspector-protocol.ts";
import { fields, formationId, list, name, oneOf, variants } from "../../model/values.ts";

const kind = oneOf(["battle", "peer", "formation", "subFormation", "squad", "behaviour", "order", "mode"]);
// A formation's is the longest id that an actor can have.
const id = formationId;
const type = z.literal;

export const updateRequestSchema: z.ZodType<UpdateRequest> = fields({
  selection: fields({ kind, id, name: name.optional(), unit: name.optional() }),
  session: z.string(),
  through: z.int().min(0),
});

export const controlSchema: z.ZodType<PlaybackCommand> = variants([
  fields({ type: type("play") }),
  fields({ type: type("pause") }),
  fields({ type: type("step"), by: z.literal([1, -1]) }),
  fields({ type: type("seek"), tick: z.int().min(0) }),
  fields({ type: type("speed"), speed: z.literal(SPEEDS) }),
  fields({
    type: type("breakpoint"),
    breakpoint: fields({ kind, id: id.nullable(), name: name.optional(), state: list(z.string(), 64, 1) }),
    on: z.boolean(),
  }),
]);
