import { assign, emit, enqueueActions, setup } from "xstate";
import * as z from "zod";
import type {
  BehaviourEffect,
  BehaviourEvent,
  ModeEffect,
  ModeEvent,
  Order,
  OrderDefinition,
} from "../index.ts";
import { fail, failLater, FAULTY_PREFIX } from "./faults.ts";

const ofSquad = setup({
  types: { events: {} as BehaviourEvent<"BORED" | "SEIZE" | "HORN">, emitted: {} as BehaviourEffect },
  actions: {
    order: emit((_, order: Order) => ({ type: "command" as const, order })),
    wait: emit({ type: "deadline", event: "BORED", seconds: 1 }),
    slowDown: emit({ type: "addModifier", modifier: { speedShare: 0.5 } }),
    takeControl: emit({ type: "takeControl" }),
    echo: emit({ type: "signal", event: { type: "HORN" } }),
    fail: () => fail("behaviour"),
    failLater: () => failLater("action"),
  },
});

const order = (params: object): { type: "order"; params: Order } => ({
  type: "order",
  params: params as Order,
});

const restless = ofSquad.createMachine({
  initial: "waiting",
  on: { "members.changed": { actions: "fail" }, HORN: { actions: "echo" } },
  states: {
    waiting: { entry: "wait", on: { BORED: "backing" } },
    backing: {
      entry: ["slowDown", "failLater", order({ type: "fallBack" }), "wait"],
      on: { BORED: "waiting" },
    },
  },
});

/** Gives an order whenever a squad is seized, which is too late if another behaviour is the one to seize it. */
const hasty = ofSquad.createMachine({
  tags: "passive",
  on: { SEIZE: { actions: order({ type: "fallBack" }) }, HORN: { actions: "echo" } },
});

/** Takes control for a second, and gives one of the host's orders meanwhile. */
const usurper = ofSquad.createMachine({
  initial: "waiting",
  states: {
    waiting: { on: { SEIZE: "ruling", "unit.hit": "ruling" } },
    ruling: {
      entry: ["takeControl", order({ type: `${FAULTY_PREFIX}sally` }), "wait"],
      on: { BORED: "waiting" },
    },
  },
});

export const behaviours = {
  [`${FAULTY_PREFIX}restless`]: restless,
  [`${FAULTY_PREFIX}hasty`]: hasty,
  [`${FAULTY_PREFIX}usurper`]: usurper,
};

/** Has control for a second, and lasts for one more. */
const brace = ofSquad.createMachine({
  initial: "locked",
  states: {
    locked: {
      entry: ["takeControl", order({ type: "shape", shape: "square" }), "wait"],
      on: { BORED: "easing" },
    },
    easing: { entry: "wait", on: { BORED: "done" } },
    done: { type: "final", entry: order({ type: "stop" }) },
  },
});

const sally = ofSquad.createMachine({
  initial: "out",
  on: { "unit.died": { actions: "fail" } },
  states: {
    out: {
      entry: [order({ type: "advance" }), order({ type: "fallBack", queue: true }), "wait"],
      on: { BORED: "home" },
    },
    home: { type: "final" },
  },
});

/** Never ends by itself. */
const endless = ofSquad.createMachine({
  entry: order({ type: "follow" }),
  on: { HORN: { actions: "fail" } },
});

export const orders: Record<string, OrderDefinition> = {
  [`${FAULTY_PREFIX}brace`]: {
    behaviour: brace,
    fields: z
      .object({ style: z.enum(["low", "high", "broken"]) })
      .refine(({ style }) => style !== "broken" || fail("schema")),
  },
  [`${FAULTY_PREFIX}sally`]: { behaviour: sally },
  [`${FAULTY_PREFIX}endless`]: { behaviour: endless },
};

const LEVY = [`${FAULTY_PREFIX}hasty`, `${FAULTY_PREFIX}usurper`, "morale"];
const CAMP = { x: 16, y: 16 };

/** Deaths after which the hill's battle ends. */
const LAST_DEATH = 4;

/** Gives squads to players and replaces lost ones, sends squads to its camp, and ends at the fourth death. */
const hill = setup({
  types: { context: {} as { deaths: number }, events: {} as ModeEvent<"CALL">, emitted: {} as ModeEffect },
  actions: {
    wait: emit({ type: "deadline", event: "CALL", seconds: 2 }),
    giveSquad: enqueueActions(({ event, enqueue }) => {
      const peer =
        event.type === "peer.joined" ? event.peer : event.type === "squad.disbanded" && event.last.owner;
      const { id: owner, side } = event.battle.peer(peer || "") ?? {};
      const at = { x: 4 + 4 * (event.battle.squads().length % 7), y: side === "attacker" ? 4 : 28 };
      if (side)
        enqueue.emit({
          type: "request",
          request: { type: "createSquad", side, owner, at, size: 2, behaviour: LEVY },
        });
    }),
    call: enqueueActions(({ event, enqueue }) => {
      const squad = event.battle.squads().at(-1)?.id ?? "nobody";
      enqueue.emit({ type: "request", request: { type: "signal", squad, event: { type: "SEIZE" } } });
      enqueue.emit({
        type: "request",
        request: { type: "command", squad, order: { type: "move", to: CAMP } },
      });
    }),
    count: assign({ deaths: ({ context }) => context.deaths + 1 }),
    askInVain: emit({ type: "request", request: { type: "disband", squad: "nobody" } }),
    fail: () => fail("mode"),
  },
}).createMachine({
  context: { deaths: 0 },
  initial: "playing",
  states: {
    playing: {
      entry: emit({
        type: "request",
        request: { type: "createSquad", side: "defender", at: CAMP, size: 1, behaviour: "guard" },
      }),
      initial: "calm",
      always: { guard: ({ context }) => context.deaths >= LAST_DEATH, target: "over" },
      on: {
        "peer.joined": { actions: "giveSquad" },
        "squad.disbanded": { actions: "giveSquad" },
        "unit.died": { actions: "count" },
        "task.ended": { actions: "fail" },
        "unit.slotless": ".stuck",
      },
      states: {
        calm: { entry: "wait", on: { CALL: { target: "called", actions: "call" } } },
        called: { on: { "unit.died": { target: "calm", actions: "count" } } },
        stuck: { entry: "askInVain", on: { "request.refused": { actions: "askInVain" } } },
      },
    },
    over: { type: "final", output: { winner: "attacker" } },
  },
});

export const modes = { [`${FAULTY_PREFIX}hill`]: hill };
