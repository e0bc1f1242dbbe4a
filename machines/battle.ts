import { emit, setup } from "xstate";
import type { Settings } from "../model/settings.ts";
import type { Timed } from "./chart.ts";

type Event = { type: "START" } | { type: "SPAWNED" };
type Effect = { type: "spawnPhaseBegan" } | { type: "spawnPhaseEnded" };

/** A battle's phases. Open mode has no lobby, and starts at `fighting`. */
export const battleMachine = setup({
  types: {
    context: {} as { hasLobby: boolean },
    input: {} as { hasLobby: boolean },
    events: {} as Timed<Event>,
    emitted: {} as Effect,
  },
  guards: { hasNoLobby: ({ context }) => !context.hasLobby },
}).createMachine({
  id: "battle",
  context: ({ input }) => input,
  initial: "lobby",
  states: {
    lobby: {
      always: { guard: "hasNoLobby", target: "fighting" },
      on: { START: "spawning" },
    },
    spawning: {
      entry: emit({ type: "spawnPhaseBegan" }),
      on: { SPAWNED: { target: "fighting", actions: emit({ type: "spawnPhaseEnded" }) } },
    },
    fighting: {},
  },
});

/** What a battle's chart needs of its settings. */
export const battleInput = ({ mode }: Settings): { hasLobby: boolean } => ({ hasLobby: mode !== "open" });
