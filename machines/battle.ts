import { baseMode, type Settings } from "../model/settings.ts";
import { battleSetup, openingContest, type BattleInput } from "./battle-setup.ts";

/** A battle's phases, round by round. Open mode and a host's have no lobby, and start at `fighting`. */
export const battleMachine = battleSetup.createMachine({
  id: "battle",
  context: ({ input }) => ({
    ...input,
    round: 0,
    results: [],
    contest: openingContest(input),
    deadlines: {},
  }),
  initial: "lobby",
  states: {
    lobby: {
      always: { guard: "hasNoLobby", target: "fighting" },
      on: { START: "spawning" },
    },
    spawning: {
      entry: ["nextRound", "beginSpawning"],
      exit: "deal",
      on: { SPAWNED: [{ guard: "isMatch", target: "deploying" }, { target: "fighting" }] },
    },
    deploying: {
      entry: "timeDeployment",
      on: { DEPLOYED: { target: "fighting", actions: ["timeFight", "beginFight"] } },
    },
    fighting: {
      on: {
        FLAG_HELD: { actions: "timeCapture" },
        FLAG_TAKEN: { actions: "takeFlags" },
        LAST_FLAG: { actions: "keepOneFlag" },
        MORALE_BROKE: { actions: "callMorale" },
        TIME_UP: { actions: "callTime" },
        MODE_ENDED: "ended",
        ROUND_OVER: [
          { guard: "decidesMatch", target: "ended", actions: "score" },
          { target: "spawning", actions: "score" },
        ],
      },
    },
    ended: { entry: "announceWinner" },
  },
});

/** What a battle's chart needs of its settings. */
export function battleInput({ mode, captain, tickRate }: Settings): BattleInput {
  const { rounds } = captain;
  if (mode !== "captain" || rounds === undefined) return { hasLobby: baseMode(mode) !== "open", match: null };
  const ticks = (seconds: number): number => Math.round(seconds * tickRate);
  const match = {
    rounds,
    deployment: ticks(captain.deploymentSeconds),
    fight: ticks(captain.roundSeconds),
    capture: ticks(captain.capture.seconds),
    lastFlag: ticks(captain.morale.lastFlagSeconds),
    flags: captain.flags,
    moraleRate: captain.morale.rate / tickRate,
  };
  return { hasLobby: true, match };
}
