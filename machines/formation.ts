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

const hasOneOwner = ({ unowned, owners }: FormationContext): boolean =>
  unowned === 0 && owners.length > 0 && owners.every((owner) => owner === owners[0]);

/** One of a side's bodies of troops. Who owns its squads decides who may give it an order as a whole. */
export const formationMachine = setup({
  types: { context: {} as FormationContext, input: {} as FormationInput, events: {} as Timed<Event> },
  guards: {
    hasNoSquads: ({ context }) => context.unowned === 0 && context.owners.length === 0,
    nobodyOwnsAny: ({ context }) => context.unowned > 0 && context.owners.length === 0,
    onePeerOwnsAll: ({ context }) => hasOneOwner(context),
    severalHoldIt: ({ context }) => context.owners.length > 0 && !hasOneOwner(context),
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
    empty: { entry: "appoint", on: { SQUAD_JOINED: { target: "mustered", actions: "count" } } },
    mustered: {
      initial: "underAi",
      always: { guard: "hasNoSquads", target: "empty" },
      on: {
        SQUAD_JOINED: { actions: "count" },
        SQUAD_LEFT: { actions: "count" },
        APPOINT: { actions: "appoint" },
      },
      states: {
        underAi: {
          always: [
            { guard: "onePeerOwnsAll", target: "commanded" },
            { guard: "severalHoldIt", target: "shared" },
          ],
        },
        commanded: { always: { guard: "severalHoldIt", target: "shared" } },
        shared: {
          always: [
            { guard: "onePeerOwnsAll", target: "commanded" },
            { guard: "nobodyOwnsAny", target: "underAi" },
          ],
        },
      },
    },
  },
});
