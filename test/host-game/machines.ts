import { assign, createMachine, emit } from "xstate";
import * as z from "zod";

export const command = (order) => emit({ type: "command", order });
export const request = (make) =>
  emit((now) => ({ type: "request", request: typeof make === "function" ? make(now) : make }));

/** A machine of one state, with these transitions. */
export const answering = (on, more = {}) => createMachine({ on, ...more });

/** Keeps the type of everything that it hears, in `context.heard`. */
export const listener = answering(
  { "*": { actions: assign({ heard: ({ context, event }) => [...context.heard, event.type] }) } },
  { context: { heard: [] } },
);

/** Has control between the signals SEIZE and YIELD, and meanwhile marches to its input's `to`. */
export const usurper = createMachine({
  context: ({ input }) => ({ to: { x: 0, y: -40 }, ...input }),
  initial: "waiting",
  states: {
    waiting: { on: { SEIZE: "ruling" } },
    ruling: {
      entry: [
        emit({ type: "takeControl" }),
        emit(({ context: { to } }) => ({ type: "command", order: { type: "move", to } })),
      ],
      on: { YIELD: "waiting" },
    },
  },
});

/** Stands in a square at half speed for `seconds`. */
export const brace = {
  fields: z.strictObject({ seconds: z.number().min(0).max(60) }),
  behaviour: createMachine({
    context: ({ input }) => input,
    initial: "braced",
    states: {
      braced: {
        entry: [
          command({ type: "shape", shape: "square" }),
          emit({ type: "addModifier", modifier: { tags: ["braced"] } }),
          emit(({ context }) => ({ type: "deadline", event: "UP", seconds: context.seconds })),
        ],
        on: { UP: "done" },
      },
      done: { type: "final" },
    },
  }),
};

/** Marches to `to`, and then back to where it stood. */
export const raid = {
  fields: z.object({ to: z.object({ x: z.number(), y: z.number() }) }),
  behaviour: createMachine({
    context: ({ input }) => input,
    initial: "starting",
    states: {
      starting: {
        on: {
          "behaviour.started": {
            target: "out",
            actions: [
              emit(({ context: { to } }) => ({ type: "command", order: { type: "move", to } })),
              emit(({ event }) => ({
                type: "command",
                order: { type: "move", to: event.view.centre, queue: true },
              })),
            ],
          },
        },
      },
      out: { on: { "squad.arrived": "back" } },
      back: { on: { "squad.arrived": "home" } },
      home: { type: "final" },
    },
  }),
};
