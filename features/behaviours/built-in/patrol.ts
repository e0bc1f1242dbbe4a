import { assign, emit, setup } from "xstate";
import * as z from "zod";
import type { BehaviourEffect, BehaviourEvent } from "../../../model/behaviour.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { fields, list, point, speed } from "../../../model/values.ts";
import { advance, type Vec } from "../../../model/vec.ts";
import { withinLimits } from "./within-limits.ts";

/** Metres that a patrol with no points walks ahead before it turns back. */
const DEFAULT_ROUTE_LENGTH = 20;

export const patrolInput = fields({
  points: list(point, 256, 2)
    .optional()
    .describe(`Visited in turn. Default: ${DEFAULT_ROUTE_LENGTH} m ahead, and back.`),
  pause: z.number().min(0).max(3600).default(0).describe("Seconds that it waits at each."),
  speed: speed.optional().describe("Metres a second, if slower than the squad's pace."),
});

type Context = z.output<typeof patrolInput> & {
  points: Vec[];
  next: number;
  /** Points in a row that it could not reach. */
  missed: number;
};

/** Walks round a list of points. It passes over one that it cannot reach, and gives up if it can reach none. */
export const patrol = setup({
  types: {
    context: {} as Context,
    input: {} as z.input<typeof patrolInput>,
    events: {} as BehaviourEvent<"RESTED">,
    emitted: {} as BehaviourEffect,
  },
  actions: {
    planRound: assign(({ context, event: { view } }) =>
      context.points.length > 0
        ? {}
        : { points: [withinLimits(advance(view.centre, view.facing, DEFAULT_ROUTE_LENGTH)), view.centre] },
    ),
    march: emit(({ context }) => ({
      type: "command" as const,
      order: { type: "move" as const, to: context.points[context.next], speed: context.speed },
    })),
    nextPoint: assign(({ context, event }) => ({
      next: (context.next + 1) % context.points.length,
      missed: event.type === "squad.blocked" ? context.missed + 1 : 0,
    })),
    rest: emit(({ context }) => ({ type: "deadline" as const, event: "RESTED", seconds: context.pause })),
  },
  guards: {
    isOwn: ({ event }) => "own" in event && event.own,
    missedAll: ({ context }) => context.missed >= context.points.length,
  },
}).createMachine({
  id: "patrol",
  context: ({ input }) => {
    const read = readOrThrow(patrolInput, input, "input");
    return { ...read, points: read.points ?? [], next: 0, missed: 0 };
  },
  initial: "starting",
  states: {
    starting: { on: { "behaviour.started": { target: "marching", actions: "planRound" } } },
    marching: {
      entry: "march",
      on: {
        "squad.arrived": { guard: "isOwn", target: "resting", actions: "nextPoint" },
        "squad.blocked": { guard: "isOwn", target: "resting", actions: "nextPoint" },
      },
    },
    resting: { entry: "rest", always: { guard: "missedAll", target: "givenUp" }, on: { RESTED: "marching" } },
    givenUp: { type: "final" },
  },
});
