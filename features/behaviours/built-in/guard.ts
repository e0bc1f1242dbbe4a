import { assertEvent, assign, emit, setup } from "xstate";
import * as z from "zod";
import type { BehaviourEffect, BehaviourEvent } from "../../../model/behaviour.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { facing, fields, point } from "../../../model/values.ts";

export const guardInput = fields({
  at: point.optional().describe("The post. Default: where the squad stands."),
  facing: facing.optional().describe("Which way it faces at its post. Default: as it faces now."),
  radius: z.number().min(1).max(1000).default(20).describe("Metres from the post within which it fights."),
});

/** Stands at a post, attacks enemies who come near that, and goes back once they are gone. */
export const guard = setup({
  types: {
    context: {} as z.output<typeof guardInput>,
    input: {} as z.input<typeof guardInput>,
    events: {} as BehaviourEvent,
    emitted: {} as BehaviourEffect,
  },
  actions: {
    takePost: assign(({ context, event: { view } }) => ({
      at: context.at ?? view.centre,
      facing: context.facing ?? view.facing,
    })),
    watchPost: emit(({ context }) => ({ type: "watch" as const, at: context.at, within: context.radius })),
    goToPost: emit(({ context, event }) => ({
      type: "command" as const,
      order: { type: "move" as const, to: context.at ?? event.view.centre, facing: context.facing },
    })),
    attack: emit(({ event }) => {
      assertEvent(event, "enemy.near");
      return {
        type: "command" as const,
        order:
          event.view.missileRange !== null
            ? { type: "face" as const, facing: "enemy" as const }
            : { type: "charge" as const, target: event.enemy.squad },
      };
    }),
    watchIntruder: emit(({ context, event }) => {
      assertEvent(event, "enemy.near");
      return { type: "watch" as const, at: context.at, within: context.radius, squad: event.enemy.squad };
    }),
  },
  guards: { isOwn: ({ event }) => "own" in event && event.own },
}).createMachine({
  id: "guard",
  context: ({ input }) => readOrThrow(guardInput, input, "input"),
  initial: "starting",
  states: {
    starting: { on: { "behaviour.started": { target: "onDuty", actions: "takePost" } } },
    onDuty: {
      entry: "watchPost",
      initial: "returning",
      on: { "enemy.near": ".engaging" },
      states: {
        returning: {
          entry: "goToPost",
          on: {
            "squad.arrived": { guard: "isOwn", target: "standing" },
            "squad.blocked": { guard: "isOwn", target: "standing" },
          },
        },
        standing: { on: { "behaviour.resumed": "returning" } },
        engaging: {
          entry: ["watchIntruder", "attack"],
          // The watch on the post begins again, and so reports any other intruder.
          on: { "enemy.near": {}, "enemy.gone": { target: "#guard.onDuty", reenter: true } },
        },
      },
    },
  },
});
