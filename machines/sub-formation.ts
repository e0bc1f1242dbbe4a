import { assertEvent, assign, emit, setup } from "xstate";
import type { ShapeChoice } from "../rules/shape-choice.ts";
import type { Timed } from "./chart.ts";

/** `id` is the same as its squad's. */
export type SubFormationContext = ShapeChoice & { id: string };

type Event =
  | { type: "RESHAPE"; shape?: string; files?: number | null }
  | { type: "NARROW"; files: number }
  | { type: "LAID_OUT" | "WIDEN" | "DISSOLVE" };

type Effect =
  { type: "laidOut" } | { type: "narrowed"; files: number } | { type: "widened" } | { type: "dissolved" };

/** One squad's slots: their shape, and whether they lie on the ground. It knows nothing of members. */
export const subFormationMachine = setup({
  types: {
    context: {} as SubFormationContext,
    input: {} as SubFormationContext,
    events: {} as Timed<Event>,
    emitted: {} as Effect,
  },
  actions: {
    takeShape: assign(({ context, event }) => {
      assertEvent(event, "RESHAPE");
      return {
        shape: event.shape ?? context.shape,
        files: event.files === undefined ? context.files : event.files,
      };
    }),
    offerSlots: emit({ type: "laidOut" }),
    closeFiles: emit(({ event }) => {
      assertEvent(event, "NARROW");
      return { type: "narrowed" as const, files: event.files };
    }),
    openFiles: emit({ type: "widened" }),
    leaveTheGround: emit({ type: "dissolved" }),
  },
}).createMachine({
  id: "subFormation",
  context: ({ input }) => input,
  initial: "layingOut",
  on: { DISSOLVE: ".dissolved" },
  states: {
    layingOut: { on: { LAID_OUT: "ready" } },
    ready: {
      entry: "offerSlots",
      initial: "formed",
      on: { RESHAPE: { target: "reshaping", actions: "takeShape" } },
      states: {
        formed: { on: { NARROW: { target: "narrowed", actions: "closeFiles" } } },
        narrowed: {
          on: { NARROW: { actions: "closeFiles" }, WIDEN: { target: "formed", actions: "openFiles" } },
        },
      },
    },
    reshaping: { tags: "reshaping", on: { RESHAPE: { actions: "takeShape" }, LAID_OUT: "ready" } },
    dissolved: { type: "final", entry: "leaveTheGround" },
  },
});
