import { assign, emit, not, setup, stateIn } from "xstate";
import * as z from "zod";
import type { BehaviourEffect, BehaviourEvent } from "../../../model/behaviour.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { fields } from "../../../model/values.ts";
import { clamp } from "../../../model/vec.ts";

const share = z.number().min(0).max(1);

/** The share of its top speed at which a wavering squad moves. */
const WAVERING_SPEED = 0.8;

/** Seconds that a squad takes to turn and close ranks before it obeys again. */
const RALLY_SECONDS = 2;

/** So that shares which add up to a threshold reach it. */
const ROUNDING = 1e-9;

export const moraleInput = fields({
  level: share
    .default(1)
    .describe("Its morale at the start, from 0 to 1. Each death costs that member's share."),
  waverAt: share.default(0.75).describe("The level at or below which it wavers."),
  routAt: share.default(0.5).describe("The level at or below which it routs."),
  rallyAt: share.default(0.8).describe("The level at which a routed squad rallies."),
  leaderLoss: share.default(0.1).describe('What the death of a member in the role "leader" costs besides.'),
  recovery: share.default(0.03).describe("What it regains in each second with no death and no enemy near."),
  safeDistance: z.number().min(1).max(1000).default(25).describe("Metres within which an enemy is near."),
}).refine(
  ({ waverAt, routAt, rallyAt }) => routAt <= waverAt && routAt + 0.01 <= rallyAt,
  "needs routAt no more than waverAt, and below rallyAt",
);

/** `strength` is how many members share its morale: the most that it has had since that was last full. */
type Context = z.output<typeof moraleInput> & { strength: number };

type Signal = { type: "morale.change"; by: number } | { type: "morale.rout" } | { type: "morale.rally" };

const changed = ({ level }: Context, by: number): Pick<Context, "level"> => ({
  level: clamp(level + by, 0, 1),
});

/** Loses heart as its members die: it wavers, routs and obeys nobody, and rallies once it has been safe for a while. */
export const morale = setup({
  types: {
    context: {} as Context,
    input: {} as z.input<typeof moraleInput>,
    events: {} as BehaviourEvent<"RESTED" | "LOOK_BACK" | "RALLIED" | Signal>,
    emitted: {} as BehaviourEffect,
  },
  actions: {
    countMembers: assign(({ context: { level, strength }, event: { view } }) => ({
      strength: Math.max(view.members.length, level < 1 ? strength : 1),
    })),
    mourn: assign(({ context, event }) => {
      const wasLeader = event.type === "unit.died" && event.last.role === "leader";
      return changed(context, -1 / context.strength - (wasLeader ? context.leaderLoss : 0));
    }),
    change: assign(({ context, event }) =>
      changed(context, event.type === "morale.change" && Number.isFinite(event.by) ? event.by : 0),
    ),
    loseHeart: assign(({ context: { level, routAt } }) => ({ level: Math.min(level, routAt) })),
    takeHeart: assign(({ context: { level, rallyAt } }) => ({ level: Math.max(level, rallyAt) })),
    recover: assign(({ context }) => changed(context, context.recovery)),
    watch: emit(({ context }) => ({ type: "watch" as const, within: context.safeDistance })),
    wait: emit((_, deadline: { event: string; seconds: number }) => ({
      type: "deadline" as const,
      ...deadline,
    })),
    waver: emit({ type: "addModifier", modifier: { speedShare: WAVERING_SPEED, tags: ["wavering"] } }),
    panic: emit({ type: "addModifier", modifier: { tags: ["routing"] } }),
    takeControl: emit({ type: "takeControl" }),
    flee: emit({ type: "command", order: { type: "retreat" } }),
    stop: emit({ type: "command", order: { type: "stop" } }),
    faceEnemy: emit({ type: "command", order: { type: "face", facing: "enemy" } }),
  },
  guards: {
    isOwn: ({ event }) => "own" in event && event.own,
    isFull: ({ context }) => context.level >= 1,
    wavers: ({ context }) => context.level <= context.waverAt + ROUNDING,
    routs: ({ context }) => context.level <= context.routAt + ROUNDING,
    rallies: ({ context }) => context.level >= context.rallyAt - ROUNDING,
  },
}).createMachine({
  id: "morale",
  tags: "passive",
  type: "parallel",
  context: ({ input }) => ({ ...readOrThrow(moraleInput, input, "input"), strength: 1 }),
  on: {
    "behaviour.started": { actions: "countMembers" },
    "members.changed": { actions: "countMembers" },
    "morale.change": { actions: "change" },
    "morale.rout": { actions: "loseHeart" },
    "morale.rally": { actions: "takeHeart" },
  },
  states: {
    nerve: {
      initial: "steady",
      on: { "unit.died": { actions: "mourn" } },
      states: {
        steady: { always: { guard: "wavers", target: "wavering" } },
        wavering: {
          entry: "waver",
          always: [
            { guard: "routs", target: "routed" },
            { guard: not("wavers"), target: "steady" },
          ],
        },
        routed: {
          entry: "takeControl",
          initial: "routing",
          states: {
            routing: {
              entry: "panic",
              initial: "fleeing",
              always: { guard: "rallies", target: "rallying" },
              states: {
                fleeing: { entry: "flee", on: { "order.ended": { guard: "isOwn", target: "cowering" } } },
                cowering: {
                  entry: { type: "wait", params: { event: "LOOK_BACK", seconds: 1 } },
                  on: {
                    LOOK_BACK: [
                      { guard: stateIn("#threatened"), target: "fleeing" },
                      { target: "cowering", reenter: true },
                    ],
                  },
                },
              },
            },
            rallying: {
              entry: [
                "stop",
                "faceEnemy",
                { type: "wait", params: { event: "RALLIED", seconds: RALLY_SECONDS } },
              ],
              on: { RALLIED: "#morale.nerve.steady" },
            },
          },
        },
      },
    },
    recovery: {
      initial: "full",
      states: {
        full: { always: { guard: not("isFull"), target: "shaken" } },
        shaken: {
          entry: "watch",
          initial: "resting",
          always: { guard: "isFull", target: "full", actions: "countMembers" },
          states: {
            resting: {
              entry: { type: "wait", params: { event: "RESTED", seconds: 1 } },
              on: {
                RESTED: { target: "resting", reenter: true, actions: "recover" },
                "unit.died": { target: "resting", reenter: true },
                "enemy.near": "threatened",
              },
            },
            threatened: { id: "threatened", on: { "enemy.gone": "resting" } },
          },
        },
      },
    },
  },
});
