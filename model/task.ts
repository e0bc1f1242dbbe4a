import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { troopName } from "./troops.ts";
import { facing, fields, headcount, list, name, point, variants } from "./values.ts";

const weight = z.number().min(-1e6).max(1e6);

export const taskSchema = fields({
  id: name.optional().describe("Generated if left out."),
  side: name.describe("Whose squads may take it."),
  goal: variants([
    fields({
      type: z.literal("hold"),
      at: point.describe("The point to hold. Several squads stand side by side."),
      facing: facing.optional().describe("Default: the way each travelled."),
    }).describe("Go to a point and stay there, until the task is cancelled."),
    fields({ type: z.literal("attack"), squad: name.describe("An enemy squad.") }).describe(
      "Charge a squad, or shoot at it, until it is gone.",
    ),
  ]).describe("What is to be done."),
  squads: list(name, LIMITS.members, 1)
    .optional()
    .describe("Only these squads may take it, whoever owns them."),
  count: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("How many squads it wants. Default: all that it names, or 1."),
  priority: weight.default(0).describe("It may take squads from a task of lower priority."),
  filter: fields({
    owner: name.optional().describe("Only this peer's squads. Default: only squads that nobody owns."),
    troop: troopName.optional().describe("Only squads of this troop."),
    definition: name.optional().describe("Only squads of this definition."),
    tag: name.optional().describe("Only squads that have this tag, or a member who has."),
    role: name.optional().describe("Only squads with a member in this role."),
    minMembers: headcount.optional().describe("Only squads with this many members or more."),
    within: z
      .number()
      .min(0)
      .optional()
      .describe("Only squads within this many metres of the goal when chosen."),
  })
    .prefault({})
    .describe("Which squads are candidates. Every field given must match."),
  score: fields({
    distance: weight.default(1).describe("The cost of each metre to the goal, in a straight line."),
    members: weight.default(0).describe("The cost of each member; below zero prefers larger squads."),
    tags: list(fields({ tag: name, cost: weight }), 32)
      .default([])
      .describe("The cost of having a tag; below zero prefers it."),
  })
    .prefault({})
    .describe("What a candidate costs. The cheapest are chosen, and of equals the oldest."),
});

/** Work for whichever squads suit it best. */
export type Task = z.input<typeof taskSchema>;

/** A task, checked. */
export type CheckedTask = z.output<typeof taskSchema>;

/** A task that has not ended. `barred` are squads that could not get there, and `waiting` is why it is short of squads. */
export type OpenTask = CheckedTask & { id: string; count: number; barred: string[]; waiting?: string };

/** Why a squad no longer works on a task. */
export type TaskRelease = "lost" | "calledAway" | "blocked" | "ended";

/** What becomes of tasks. */
export type TaskEvent =
  | { type: "task.assigned"; task: string; squad: string }
  | { type: "task.waiting"; task: string; reason: string }
  | { type: "task.released"; task: string; squad: string; reason: TaskRelease }
  | { type: "task.ended"; task: string; outcome: "done" | "cancelled" };
