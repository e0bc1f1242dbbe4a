import { assertEvent, assign, emit, not, or, setup, stateIn } from "xstate";
import type { Destination } from "../model/orders.ts";
import type { Vec } from "../model/vec.ts";
import type { ShapeChoice } from "../rules/shape-choice.ts";
import type { Timed } from "./chart.ts";

/** `id` is the same as its squad's. */
export type SubFormationInput = ShapeChoice & { id: string };

/** `narrowedTo` is the files that it has while `narrowed`, and otherwise 0. */
export type SubFormationContext = SubFormationInput & { narrowedTo: number };

type Event =
  | ({ type: "RESHAPE" } & Partial<ShapeChoice>)
  | { type: "NARROW"; files: number }
  | { type: "GO"; destination: Destination }
  | { type: "FACE"; facing: Vec }
  | { type: "LAID_OUT" | "WIDEN" | "DISSOLVE" }
  | { type: "PATH_FOUND" | "REACHED_END" | "SETTLED" | "HOLD" | "HALT" }
  | { type: "WAIT" | "GO_ON" | "BLOCKED" };

type Effect =
  | { type: "narrowed"; files: number }
  | { type: "planningBegan"; destination: Destination }
  | { type: "faced"; facing: Vec }
  | { type: "laidOut" | "widened" | "dissolved" }
  | { type: "marchBegan" | "waitBegan" | "waitEnded" | "settlingBegan" | "settled" | "halted" };

const base = setup({
  types: {
    context: {} as SubFormationContext,
    input: {} as SubFormationInput,
    events: {} as Timed<Event>,
    emitted: {} as Effect,
    tags: {} as "layingOut" | "reshaping",
  },
  guards: { hasStoppedMarching: not(or([stateIn("#marching"), stateIn("#waitingItsTurn")])) },
});

/** The actions that the sub-formation's chart names. */
const subFormationSetup = base.extend({
  actions: {
    takeShape: base.assign(({ context, event }) => {
      assertEvent(event, "RESHAPE");
      const { shape = context.shape, files = context.files, firstFiles = context.firstFiles } = event;
      return { shape, files, firstFiles };
    }),
    offerSlots: emit({ type: "laidOut" }),
    closeFiles: base.enqueueActions(({ event, enqueue }) => {
      assertEvent(event, "NARROW");
      enqueue.emit({ type: "narrowed", files: event.files });
      enqueue.assign({ narrowedTo: event.files });
    }),
    openFiles: emit({ type: "widened" }),
    forgetFiles: assign({ narrowedTo: 0 }),
    searchPath: base.emit(({ event }) => {
      assertEvent(event, "GO");
      return { type: "planningBegan", destination: event.destination };
    }),
    startMarch: emit({ type: "marchBegan" }),
    stopShort: emit({ type: "waitBegan" }),
    goOn: emit({ type: "waitEnded" }),
    waitForMembers: emit({ type: "settlingBegan" }),
    endMarch: emit({ type: "settled" }),
    halt: emit({ type: "halted" }),
    face: base.emit(({ event }) => {
      assertEvent(event, "FACE");
      return { type: "faced", facing: event.facing };
    }),
    leaveTheField: emit({ type: "dissolved" }),
  },
});

/** One squad's slots: their shape, and how their march is going. It knows nothing of members. */
export const subFormationMachine = subFormationSetup.createMachine({
  id: "subFormation",
  context: ({ input }) => ({ ...input, narrowedTo: 0 }),
  initial: "active",
  states: {
    active: {
      type: "parallel",
      on: { DISSOLVE: "dissolved" },
      states: {
        shape: {
          initial: "layingOut",
          states: {
            layingOut: { tags: "layingOut", on: { LAID_OUT: "ready" } },
            ready: {
              entry: "offerSlots",
              initial: "formed",
              on: { RESHAPE: { target: "reshaping", actions: "takeShape" } },
              states: {
                formed: { on: { NARROW: { target: "narrowed", actions: "closeFiles" } } },
                narrowed: {
                  exit: "forgetFiles",
                  always: { guard: "hasStoppedMarching", target: "formed" },
                  on: {
                    NARROW: { actions: "closeFiles" },
                    WIDEN: { target: "formed", actions: "openFiles" },
                  },
                },
              },
            },
            reshaping: { tags: "reshaping", on: { RESHAPE: { actions: "takeShape" }, LAID_OUT: "ready" } },
          },
        },
        march: {
          initial: "halted",
          on: { GO: ".planning", HALT: { target: ".halted", actions: "halt" }, FACE: { actions: "face" } },
          states: {
            halted: {},
            planning: {
              entry: "searchPath",
              on: { PATH_FOUND: { target: "marching", actions: "startMarch" } },
            },
            marching: {
              id: "marching",
              on: {
                WAIT: "waitingItsTurn",
                REACHED_END: "settling",
                BLOCKED: { target: "halted", actions: "endMarch" },
                HOLD: "held",
              },
            },
            waitingItsTurn: {
              id: "waitingItsTurn",
              entry: "stopShort",
              on: { GO_ON: { target: "marching", actions: "goOn" } },
            },
            held: { entry: "halt" },
            settling: {
              entry: "waitForMembers",
              on: {
                SETTLED: { target: "halted", actions: "endMarch" },
                BLOCKED: { target: "halted", actions: "endMarch" },
                HOLD: "held",
              },
            },
          },
        },
      },
    },
    dissolved: { type: "final", entry: "leaveTheField" },
  },
});
