import { assertEvent, assign, emit, setup } from "xstate";
import type { TroopClass } from "../model/troops.ts";
import type { Deadlines, Timed } from "./chart.ts";

export type PeerInput = { id: string; side: string; troop: TroopClass };

export type PeerContext = PeerInput & {
  /** The player's own body. */
  unit: string | null;
  deadlines: Deadlines<"GRACE_OVER">;
};

type Event =
  | { type: "ADMIT" | "SPECTATE" | "TAKE_COMMAND" | "PLACE" | "FALL_IN" | "FELL" }
  | { type: "EMBODY"; unit: string | null }
  | { type: "CHANGE_SIDE"; side: string }
  | { type: "DISCONNECT"; graceTicks: number }
  | { type: "RECONNECT" | "GRACE_OVER" | "LEAVE" };

/**
 * A player. The connection is a region of its own, since a player can be dealt troops, be placed or fall while
 * disconnected, and a history state would return them to a standing that is out of date.
 */
export const peerMachine = setup({
  types: {
    context: {} as PeerContext,
    input: {} as PeerInput,
    events: {} as Timed<Event>,
    emitted: {} as { type: "left" },
  },
  actions: {
    embody: assign(({ event }) => ({ unit: event.type === "EMBODY" ? event.unit : null })),
    changeSide: assign(({ event }) => {
      assertEvent(event, "CHANGE_SIDE");
      return { side: event.side };
    }),
    startGrace: assign(({ context, event }) => {
      assertEvent(event, "DISCONNECT");
      return { deadlines: { ...context.deadlines, GRACE_OVER: event.tick + event.graceTicks } };
    }),
    endGrace: assign(({ context }) => ({ deadlines: { ...context.deadlines, GRACE_OVER: null } })),
  },
}).createMachine({
  id: "peer",
  context: ({ input }) => ({ ...input, unit: null, deadlines: {} }),
  initial: "present",
  states: {
    present: {
      type: "parallel",
      on: { LEAVE: "left", EMBODY: { actions: "embody" }, CHANGE_SIDE: { actions: "changeSide" } },
      states: {
        standing: {
          initial: "spectating",
          states: {
            spectating: { on: { ADMIT: "admitted" } },
            admitted: {
              on: { SPECTATE: "spectating", TAKE_COMMAND: "commanding", PLACE: "placing", FELL: "fallen" },
            },
            placing: { on: { TAKE_COMMAND: "commanding", FALL_IN: "inRanks", FELL: "fallen" } },
            inRanks: { on: { FELL: "fallen" } },
            commanding: { on: { FELL: "fallen" } },
            fallen: { entry: "embody", on: { TAKE_COMMAND: "commanding" } },
          },
        },
        connection: {
          initial: "connected",
          states: {
            connected: { on: { DISCONNECT: { target: "disconnected", actions: "startGrace" } } },
            disconnected: { exit: "endGrace", on: { RECONNECT: "connected", GRACE_OVER: "#peer.left" } },
          },
        },
      },
    },
    left: { type: "final", entry: emit({ type: "left" }) },
  },
});
