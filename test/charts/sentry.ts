import { and, createMachine, not, or, stateIn } from "xstate";

/** A host's machine that uses every kind of state and transition. */
export const sentryMachine = createMachine(
  {
    id: "sentry",
    initial: "asleep",
    on: { PING: { actions: "answer" }, DISMISS: ".dismissed" },
    states: {
      asleep: {
        on: {
          WAKE: [{ guard: and(["no", not(or(["no", "yes"]))]), target: "dismissed" }, { target: "checking" }],
          ALARM: { target: ["onDuty.legs.running", "onDuty.eyes.alert"] },
        },
      },
      checking: { always: [{ guard: "no", target: "asleep" }, { target: "onDuty" }] },
      onDuty: {
        type: "parallel",
        on: { PAUSE: "paused" },
        states: {
          legs: {
            initial: "standing",
            on: { GO: { guard: { type: "yes", params: { pace: "walk" } }, target: ".walking" } },
            states: {
              standing: { on: { STAMP: { target: "standing", reenter: true } } },
              walking: { on: { "noise.*": "running" } },
              running: { after: { 500: "standing" }, on: { TRIP: "#sentry.onDuty" } },
            },
          },
          eyes: {
            initial: "calm",
            states: {
              calm: { on: { "noise.loud": "alert" } },
              alert: { on: { PING: { guard: stateIn("#sentry.onDuty") } } },
            },
          },
          before: { type: "history", history: "deep" },
        },
      },
      paused: {
        initial: "resting",
        on: { RESUME: "onDuty.before" },
        onDone: "asleep",
        states: { resting: { on: { YAWN: "rested" } }, rested: { type: "final" } },
      },
      dismissed: { type: "final" },
    },
  },
  { guards: { yes: () => true, no: () => false } },
);
