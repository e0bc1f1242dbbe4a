import { assertEvent, assign, emit, setup } from "xstate";
import type { DeadlineTicks, Timed } from "./chart.ts";

export type RoomInput = {
  quorum: number;
  lobbyTicks: number;
  intervalTicks: number;
  graceTicks: number;
  /** Absent seats that one address may keep. */
  seatsPerAddress: number;
  /** Whether another process can take the room over. */
  isInCluster: boolean;
};

/** A seat with no connection. `address` is null where the seat is not counted against one. */
type Absence = { peer: string; until: number; address: string | null };

type Context = RoomInput & {
  deadlines: DeadlineTicks<"TIME_UP">;
  /** The longest absent comes first. */
  absent: Absence[];
};

export type RoomEvent =
  /** `intervalLeft` is in ticks, for a resumed match that had been decided. */
  | { type: "OPENED"; isInLobby: boolean; intervalLeft: number | null }
  | { type: "HEADCOUNT"; ready: number }
  | { type: "TIME_UP" | "HOST_STARTED" | "DECIDED" | "ONLY_AI_PLAYS" }
  | { type: "DROPPED"; peer: string; address: string | null }
  | { type: "ABSENCE_ENDED"; peer: string }
  | { type: "GRACE_OVER" | "NEWCOMER" }
  | { type: "EMPTY" | "FAILED" | "SHUT_DOWN" | "LEASE_LOST" };

export type RoomEffect =
  | { type: "openMatch" | "startBattle" }
  | { type: "freeSeats"; peers: string[] }
  | { type: "close"; code: "ended" | "moved"; reason: string };

const CLOSE_REASONS: Partial<Record<RoomEvent["type"], string>> = {
  FAILED: "the battle met an error",
  SHUT_DOWN: "the server has shut down",
  LEASE_LOST: "the battle goes on in another process",
};

/** The absent seats past each address's share. An address keeps its latest. */
export function surplusSeats({ absent, seatsPerAddress }: Context): string[] {
  const counts = new Map<string | null, number>();
  return absent.toReversed().flatMap(({ peer, address }) => {
    const count = (counts.get(address) ?? 0) + 1;
    counts.set(address, count);
    return address !== null && count > seatsPerAddress ? [peer] : [];
  });
}

/** A server's room: one match after another, and the seats that wait for their players. Its ticks are the room's own. */
export const roomMachine = setup({
  types: {
    context: {} as Context,
    input: {} as RoomInput,
    events: {} as Timed<RoomEvent>,
    emitted: {} as RoomEffect,
  },
  guards: {
    isInLobby: ({ event }) => event.type === "OPENED" && event.isInLobby,
    wasDecided: ({ event }) => event.type === "OPENED" && event.intervalLeft !== null,
    hasQuorum: ({ context, event }) => event.type === "HEADCOUNT" && event.ready >= context.quorum,
    lacksQuorum: ({ context, event }) => event.type === "HEADCOUNT" && event.ready < context.quorum,
    isInCluster: ({ context }) => context.isInCluster,
  },
  actions: {
    openMatch: emit({ type: "openMatch" }),
    startBattle: emit({ type: "startBattle" }),
    timeLobby: assign(({ context, event }) => ({ deadlines: { TIME_UP: event.tick + context.lobbyTicks } })),
    timeInterval: assign(({ context, event }) => {
      const left = event.type === "OPENED" ? event.intervalLeft : null;
      return { deadlines: { TIME_UP: event.tick + (left ?? context.intervalTicks) } };
    }),
    clearTimer: assign({ deadlines: {} }),
    keepSeat: assign(({ context, event }) => {
      assertEvent(event, "DROPPED");
      const { peer, address, tick } = event;
      return { absent: [...context.absent, { peer, address, until: tick + context.graceTicks }] };
    }),
    endAbsence: assign(({ context, event }) => {
      assertEvent(event, "ABSENCE_ENDED");
      return { absent: context.absent.filter(({ peer }) => peer !== event.peer) };
    }),
    freeExpired: emit(({ context, event }) => ({
      type: "freeSeats" as const,
      peers: context.absent.filter(({ until }) => until <= event.tick).map(({ peer }) => peer),
    })),
    freeSurplus: emit(({ context }) => ({ type: "freeSeats" as const, peers: surplusSeats(context) })),
    close: emit(({ event }, code: "ended" | "moved") => ({
      type: "close" as const,
      code,
      reason: CLOSE_REASONS[event.type] ?? "the room has closed",
    })),
  },
}).createMachine({
  id: "room",
  context: ({ input }) => ({ ...input, deadlines: {}, absent: [] }),
  initial: "running",
  states: {
    running: {
      initial: "opening",
      on: {
        DROPPED: { actions: "keepSeat" },
        ABSENCE_ENDED: { actions: "endAbsence" },
        GRACE_OVER: { actions: "freeExpired" },
        NEWCOMER: { actions: "freeSurplus" },
        EMPTY: "ended",
        FAILED: "ended",
        SHUT_DOWN: [{ guard: "isInCluster", target: "moved" }, { target: "ended" }],
        LEASE_LOST: "moved",
      },
      states: {
        opening: {
          entry: "openMatch",
          on: {
            OPENED: [
              { guard: "isInLobby", target: "lobby" },
              { guard: "wasDecided", target: "match.interval" },
              { target: "match" },
            ],
          },
        },
        lobby: {
          initial: "waiting",
          on: { HOST_STARTED: "match" },
          states: {
            waiting: { on: { HEADCOUNT: { guard: "hasQuorum", target: "countdown" } } },
            countdown: {
              entry: "timeLobby",
              exit: "clearTimer",
              on: {
                HEADCOUNT: { guard: "lacksQuorum", target: "waiting" },
                TIME_UP: { target: "#room.running.match", actions: "startBattle" },
              },
            },
          },
        },
        match: {
          initial: "playing",
          on: { ONLY_AI_PLAYS: "opening" },
          states: {
            playing: { on: { DECIDED: "interval" } },
            interval: { entry: "timeInterval", exit: "clearTimer", on: { TIME_UP: "#room.running.opening" } },
          },
        },
      },
    },
    ended: { type: "final", entry: { type: "close", params: "ended" } },
    moved: { type: "final", entry: { type: "close", params: "moved" } },
  },
});
