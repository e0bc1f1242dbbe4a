import { assertEvent, emit, setup } from "xstate";
import * as z from "zod";
import type { BehaviourEffect, BehaviourEvent } from "../../../model/behaviour.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { fields } from "../../../model/values.ts";
import { advance, direction } from "../../../model/vec.ts";
import { withinLimits } from "./within-limits.ts";

const metres = z.number().min(1).max(1000);

/** Seconds that a squad with nowhere to go stands before it looks again. */
const CORNERED = 5;

export const skirmishInput = fields({
  near: metres.default(15).describe("Metres within which it gives ground."),
  far: metres.default(35).describe("Metres beyond which it closes in."),
  sight: metres.default(80).describe("Metres beyond which it takes no notice."),
}).refine(
  ({ near, far, sight }) => near < far && far <= sight,
  "needs near below far, and far no more than sight",
);

type Ranges = z.output<typeof skirmishInput>;

/** Keeps the nearest enemy between two ranges: it closes on one who is too far, and gives ground to one too near. */
export const skirmish = setup({
  types: {
    context: {} as Ranges,
    input: {} as z.input<typeof skirmishInput>,
    events: {} as BehaviourEvent<"RECOVERED">,
    emitted: {} as BehaviourEffect,
  },
  actions: {
    watch: emit(({ context }, range: keyof Ranges) => ({ type: "watch" as const, within: context[range] })),
    takeRange: emit(({ context, event }) => {
      assertEvent(event, "enemy.near");
      const { view, enemy } = event;
      const facing = direction(view.centre, enemy.centre, view.facing);
      const to = withinLimits(advance(enemy.centre, facing, -(context.near + context.far) / 2));
      return { type: "command" as const, order: { type: "move" as const, to, facing } };
    }),
    faceEnemy: emit({ type: "command", order: { type: "face", facing: "enemy" } }),
    stop: emit({ type: "command", order: { type: "stop" } }),
    recover: emit({ type: "deadline", event: "RECOVERED", seconds: CORNERED }),
  },
  guards: {
    isOwn: ({ event }) => "own" in event && event.own,
    tooNear: ({ context, event }) => event.type === "enemy.near" && event.enemy.distance <= context.near,
    tooFar: ({ context, event }) => event.type === "enemy.near" && event.enemy.distance > context.far,
  },
}).createMachine({
  id: "skirmish",
  context: ({ input }) => readOrThrow(skirmishInput, input, "input"),
  initial: "holding",
  // The stop withdraws a move that was interrupted, which would lead to where the enemy no longer is.
  on: { "behaviour.resumed": { target: ".holding", actions: "stop" } },
  states: {
    holding: {
      entry: [
        { type: "watch", params: "near" },
        { type: "watch", params: "far" },
        { type: "watch", params: "sight" },
      ],
      on: {
        "enemy.near": [
          { guard: "tooNear", target: "moving.givingGround" },
          { guard: "tooFar", target: "moving.closing" },
          { actions: "faceEnemy" },
        ],
        // New watches report whoever is still in sight.
        "enemy.gone": { target: "holding", reenter: true },
      },
    },
    moving: {
      initial: "closing",
      on: {
        "squad.arrived": { guard: "isOwn", target: "holding" },
        "squad.blocked": { guard: "isOwn", target: "cornered" },
      },
      states: {
        closing: {
          entry: ["takeRange", { type: "watch", params: "near" }],
          on: { "enemy.near": "givingGround" },
        },
        givingGround: { entry: "takeRange" },
      },
    },
    cornered: { entry: "recover", on: { RECOVERED: "holding" } },
  },
});
