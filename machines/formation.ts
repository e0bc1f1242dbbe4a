import { assertEvent, assign, setup } from "xstate";
import type { Timed } from "./chart.ts";

export type FormationInput = { id: string; side: string; index: number };

export type FormationContext = FormationInput & {
  /** Squads that no peer owns. */
  unowned: number;
  /** The owner of each other squad. */
  owners: string[];
  /** The unit that was appointed. */
  captain: string | null;
};

type Event =
  { type: "SQUAD_JOINED" | "SQUAD_LEFT"; owner: string | null } | { type: "APPOINT"; unit: string | null };

/** One of a side's bodies of troops. Who owns its squads decides who may give it an order as a whole. */
export const formationMachine = setup({
  types: { context: {} as FormationContext, input: {} as FormationInput, events: {} as Timed<Event> },
  guards: {
    hasNoSquads: ({ context }) => context.unowned === 0 && context.owners.length === 0,
    aPeerOwnsAny: ({ context }) => context.owners.length > 0,
    onePeerOwnsAll: ({ context: { unowned, owners } }) =>
      unowned === 0 && owners.every((owner) => owner === owners[0]),
  },
  actions: {
    count: assign(({ context: { unowned, owners }, event }) => {
      assertEvent(event, ["SQUAD_JOINED", "SQUAD_LEFT"]);
      const joined = event.type === "SQUAD_JOINED";
      if (event.owner === null) return { unowned: unowned + (joined ? 1 : -1) };
      return { owners: joined ? [...owners, event.owner] : owners.toSpliced(owners.indexOf(event.owner), 1) };
    }),
    appoint: assign(({ event }) => ({ captain: event.type === "APPOINT" ? event.unit : null })),
  },
}).createMachine({
  id: "formation",
  context: ({ input }) => ({ ...input, unowned: 0, owners: [], captain: null }),
  initial: "empty",
  states: {
    empty: { id: "empty", entry: "appoint", on: { SQUAD_JOINED: { target: "mustered", actions: "count" } } },
    mustered: {
      initial: "counting",
      on: {
        SQUAD_JOINED: { target: ".counting", actions: "count" },
        SQUAD_LEFT: { target: ".counting", actions: "count" },
        APPOINT: { actions: "appoint" },
      },
      states: {
        counting: {
          always: [
            { guard: "hasNoSquads", target: "#empty" },
            { guard: "onePeerOwnsAll", target: "commanded" },
            { guard: "aPeerOwnsAny", target: "shared" },
            { target: "underAi" },
          ],
        },
        underAi: {},
        commanded: {},
        shared: {},
      },
    },
  },
});
