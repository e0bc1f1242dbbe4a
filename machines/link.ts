import { assertEvent, assign, emit, setup } from "xstate";

export type LinkInput = {
  /** Milliseconds for which a lost connection is tried again. */
  retryTime: number;
  /** Whether the client asked for no room in particular. */
  takesAnyRoom: boolean;
};

/** Why a connection closed, or did not open. Trying again cannot mend a `final` one. */
export type LinkLoss = { code: number; reason: string; kind: "final" | "roomFull" | "temporary" };

type Context = LinkInput & {
  /** Failed tries since the link was last connected. */
  failures: number;
  /** What ended the last connection, and when to stop trying to get it back. */
  loss: { code: number; reason: string; giveUpAt: number } | null;
};

/** `now` is in milliseconds. */
export type LinkEvent =
  | { type: "FRAME" }
  | { type: "SILENT"; seconds: number }
  | ({ type: "LOST"; now: number } & LinkLoss)
  | { type: "RETRY"; now: number }
  | { type: "CLOSE"; forGood: boolean };

export type LinkEffect =
  | { type: "join" | "scheduleRetry" | "abort" | "connected" | "reconnecting" }
  | { type: "rejoin"; attempt: number }
  | { type: "disconnect"; forGood: boolean }
  | { type: "closed"; code: number; reason: string };

/** Other rooms that a newcomer tries, when each fills before they arrive. */
const MAX_OTHER_ROOMS = 5;
/** Seconds without a frame after which a connection counts as dead: a machine that vanishes closes no socket. */
const MAX_SILENCE = { beforeFirstFrame: 15, afterIt: 5 };
const NORMAL_CLOSURE = 1000;

function closeReason({ loss }: Context, event: LinkEvent): { code: number; reason: string } {
  if (event.type === "CLOSE")
    return { code: NORMAL_CLOSURE, reason: event.forGood ? "left" : "disconnected" };
  const cause = event.type === "LOST" ? event : loss;
  return { code: cause?.code ?? NORMAL_CLOSURE, reason: cause?.reason ?? "" };
}

/** A client's link to its room, over one connection after another. */
export const linkMachine = setup({
  types: {
    context: {} as Context,
    input: {} as LinkInput,
    events: {} as LinkEvent,
    emitted: {} as LinkEffect,
  },
  guards: {
    mayTryAnotherRoom: ({ context, event }) =>
      event.type === "LOST" &&
      event.kind === "roomFull" &&
      context.takesAnyRoom &&
      context.failures < MAX_OTHER_ROOMS,
    mayRetry: ({ context, event }) =>
      event.type === "LOST" && event.kind !== "final" && context.retryTime > 0,
    hasTimeLeft: ({ context, event }) => event.type === "RETRY" && event.now < (context.loss?.giveUpAt ?? 0),
    neverAnswered: ({ event }) => event.type === "SILENT" && event.seconds > MAX_SILENCE.beforeFirstFrame,
    fellSilent: ({ event }) => event.type === "SILENT" && event.seconds > MAX_SILENCE.afterIt,
  },
  actions: {
    join: emit({ type: "join" }),
    rejoin: emit(({ context }) => ({ type: "rejoin" as const, attempt: context.failures })),
    countFailure: assign(({ context }) => ({ failures: context.failures + 1 })),
    scheduleRetry: emit({ type: "scheduleRetry" }),
    abort: emit({ type: "abort" }),
    noteLoss: assign(({ context, event }) => {
      assertEvent(event, "LOST");
      const { code, reason, now } = event;
      return { failures: 0, loss: { code, reason, giveUpAt: now + context.retryTime } };
    }),
    disconnect: emit(({ event }) => {
      assertEvent(event, "CLOSE");
      return { type: "disconnect" as const, forGood: event.forGood };
    }),
    reportConnected: emit({ type: "connected" }),
    reportReconnecting: emit({ type: "reconnecting" }),
    reportClosed: emit(({ context, event }) => ({ type: "closed" as const, ...closeReason(context, event) })),
  },
}).createMachine({
  id: "link",
  context: ({ input }) => ({ ...input, failures: 0, loss: null }),
  initial: "joining",
  states: {
    joining: {
      initial: "trying",
      states: {
        trying: {
          entry: "join",
          on: {
            FRAME: "#link.connected",
            SILENT: { guard: "neverAnswered", actions: "abort" },
            LOST: [{ guard: "mayTryAnotherRoom", target: "waiting" }, { target: "#link.failed" }],
          },
        },
        waiting: { entry: ["countFailure", "scheduleRetry"], on: { RETRY: "trying" } },
      },
    },
    connected: {
      entry: "reportConnected",
      on: {
        SILENT: { guard: "fellSilent", actions: "abort" },
        LOST: [{ guard: "mayRetry", target: "reconnecting", actions: "noteLoss" }, { target: "closed" }],
        CLOSE: { target: "closed", actions: "disconnect" },
      },
    },
    reconnecting: {
      entry: "reportReconnecting",
      initial: "trying",
      on: { CLOSE: { target: "closed", actions: "disconnect" } },
      states: {
        trying: {
          entry: "rejoin",
          on: {
            FRAME: "#link.connected",
            SILENT: { guard: "neverAnswered", actions: "abort" },
            LOST: [{ guard: "mayRetry", target: "waiting" }, { target: "#link.closed" }],
          },
        },
        waiting: {
          entry: ["countFailure", "scheduleRetry"],
          on: { RETRY: [{ guard: "hasTimeLeft", target: "trying" }, { target: "#link.closed" }] },
        },
      },
    },
    failed: { type: "final" },
    closed: { type: "final", entry: "reportClosed" },
  },
});
