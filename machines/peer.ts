import { assertEvent, assign, emit, setup } from "xstate";
import type { TroopName } from "../model/troops.ts";
import type { DeadlineTicks, Timed } from "./chart.ts";

/** `arrival` is higher for one who came to their side later, and orders its waiting list. */
type Enrolment = { side: string; arrival: number };

export type PeerInput = Enrolment & {
  id: string;
  /** The class of troops that they asked for. */
  troop: TroopName | null;
  /** The definition that they asked for, for a squad of their own. */
  definition: string | null;
  graceTicks: number;
  /** Null where one who falls takes over no bot. */
  takeoverTicks: number | null;
};

export type PeerContext = PeerInput & {
  /** The player's own body. */
  unit: string | null;
  deadlines: DeadlineTicks<"GRACE_OVER" | "TAKEOVER_DUE">;
};

type Event =
  | { type: "ADMIT" | "SPECTATE" | "STAND_DOWN" | "TAKE_COMMAND" | "PLACE" | "FALL_IN" }
  | { type: "FELL" | "TAKEOVER_DUE" }
  | { type: "EMBODY"; unit: string | null }
  | ({ type: "CHANGE_SIDE" } & Enrolment)
  | { type: "DISCONNECT" | "RECONNECT" | "GRACE_OVER" | "LEAVE" };

type Now = { context: PeerContext; event: Timed<Event> };

const due = ({ context, event }: Now, type: Event["type"], ticks: number | null): Partial<PeerContext> => ({
  deadlines: { ...context.deadlines, [type]: ticks === null ? null : event.tick + ticks },
});

/**
 * A player. The connection is a region of its own, since a player can be dealt troops, be placed or fall while
 * disconnected, and a history state would return them to a standing that is out of date.
 */
export const peerMachine = setup({
  types: {
    context: {} as PeerContext,
    input: {} as PeerInput,
    events: {} as Timed<Event>,
    emitted: {} as { type: "left" | "dropped" | "seeksBot" | "placingBegan" | "placingEnded" },
  },
  actions: {
    embody: assign(({ event }) => ({ unit: event.type === "EMBODY" ? event.unit : null })),
    changeSide: assign(({ event }) => {
      assertEvent(event, "CHANGE_SIDE");
      return { side: event.side, arrival: event.arrival };
    }),
    openWindow: emit({ type: "placingBegan" }),
    closeWindow: emit({ type: "placingEnded" }),
    startTakeover: assign((now) => due(now, "TAKEOVER_DUE", now.context.takeoverTicks)),
    endTakeover: assign((now) => due(now, "TAKEOVER_DUE", null)),
    seekBot: emit({ type: "seeksBot" }),
    startGrace: assign((now) => due(now, "GRACE_OVER", now.context.graceTicks)),
    endGrace: assign((now) => due(now, "GRACE_OVER", null)),
    holdTroops: emit({ type: "dropped" }),
    giveUpPlace: emit({ type: "left" }),
  },
}).createMachine({
  id: "peer",
  context: ({ input }) => ({ ...input, unit: null, deadlines: {} }),
  initial: "present",
  states: {
    present: {
      type: "parallel",
      on: {
        LEAVE: "left",
        EMBODY: { actions: "embody" },
        FELL: { actions: "embody" },
        CHANGE_SIDE: { actions: "changeSide" },
      },
      states: {
        standing: {
          initial: "spectating",
          on: { SPECTATE: ".spectating", STAND_DOWN: ".admitted" },
          states: {
            spectating: { on: { ADMIT: "admitted" } },
            admitted: { on: { TAKE_COMMAND: "commanding", PLACE: "placing" } },
            placing: {
              entry: "openWindow",
              exit: "closeWindow",
              on: { TAKE_COMMAND: "commanding", FALL_IN: "inRanks", FELL: "fallen" },
            },
            inRanks: { on: { TAKE_COMMAND: "commanding", FELL: "fallen" } },
            commanding: { on: { FALL_IN: "inRanks", FELL: "fallen" } },
            fallen: {
              entry: "embody",
              initial: "down",
              on: { TAKE_COMMAND: "commanding" },
              states: {
                down: { entry: "startTakeover", exit: "endTakeover", on: { TAKEOVER_DUE: "seekingBot" } },
                seekingBot: { entry: "seekBot" },
              },
            },
          },
        },
        connection: {
          initial: "connected",
          states: {
            connected: { on: { DISCONNECT: "disconnected" } },
            disconnected: {
              entry: ["startGrace", "holdTroops"],
              exit: "endGrace",
              on: { RECONNECT: "connected", GRACE_OVER: "#peer.left" },
            },
          },
        },
      },
    },
    left: { type: "final", entry: "giveUpPlace" },
  },
});
