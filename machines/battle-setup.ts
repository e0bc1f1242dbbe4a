import { assertEvent, assign, emit, setup } from "xstate";
import type { BySide, RoundEnd, RoundResult, Side } from "../model/captain.ts";
import type { Vec } from "../model/vec.ts";
import {
  frozen,
  moraleAt,
  moraleBreaksAt,
  newContest,
  nextCaptureAt,
  withCaptures,
  withLastFlag,
  withTaker,
  type Contest,
} from "../rules/flags.ts";
import { isDecided, roundWinner } from "../rules/score.ts";
import type { DeadlineTicks, Timed } from "./chart.ts";

/** The terms of a match, with every length of time in ticks. */
export type MatchTerms = {
  rounds: number;
  deployment: number;
  fight: number;
  capture: number;
  lastFlag: number;
  flags: Vec[];
  moraleRate: number;
};

/** With no `match` there is one round, with no deployment and no clock. */
export type BattleInput = { hasLobby: boolean; match: MatchTerms | null };

export type BattleContext = BattleInput & {
  round: number;
  results: RoundResult[];
  contest: Contest;
  deadlines: DeadlineTicks<"DEPLOYED" | "TIME_UP" | "LAST_FLAG" | "FLAG_TAKEN" | "MORALE_BROKE">;
};

type Event =
  | { type: "START" | "SPAWNED" | "DEPLOYED" | "TIME_UP" | "LAST_FLAG" | "FLAG_TAKEN" | "MORALE_BROKE" }
  | { type: "MODE_ENDED" }
  | { type: "FLAG_HELD"; flag: number; side: Side | null }
  | { type: "ROUND_OVER"; by: RoundEnd; survivors: BySide };

type Effect =
  | { type: "spawnPhaseBegan" | "spawnPhaseEnded" | "fightBegan" | "matchEnded" }
  | { type: "flagTaken"; at: Vec; side: Side }
  | { type: "roundCalled"; by: RoundEnd }
  | { type: "roundEnded"; result: RoundResult };

type Now = { context: BattleContext; event: Timed<Event> };

const base = setup({
  types: {
    context: {} as BattleContext,
    input: {} as BattleInput,
    events: {} as Timed<Event>,
    emitted: {} as Effect,
  },
});

/** A contest, and the deadlines that follow from it. */
const contesting = (
  { deadlines }: Pick<BattleContext, "deadlines">,
  contest: Contest,
): Partial<BattleContext> => ({
  contest,
  deadlines: { ...deadlines, FLAG_TAKEN: nextCaptureAt(contest), MORALE_BROKE: moraleBreaksAt(contest) },
});

function resultOf({ context, event }: Now): RoundResult {
  assertEvent(event, "ROUND_OVER");
  const { by, survivors, tick } = event;
  const winner = roundWinner(by, moraleAt(context.contest, tick), survivors);
  return { round: context.round, winner, by, survivors };
}

export const openingContest = ({ match }: BattleInput): Contest =>
  newContest(match?.flags ?? [], match?.moraleRate ?? 0);

/** The guards and actions that the battle's chart names. */
export const battleSetup = base.extend({
  guards: {
    hasNoLobby: ({ context }) => !context.hasLobby,
    isMatch: ({ context }) => context.match !== null,
    decidesMatch: (now) => isDecided([...now.context.results, resultOf(now)], now.context.match?.rounds ?? 1),
  },
  actions: {
    nextRound: assign(({ context }: Now) => ({ round: context.round + 1, contest: openingContest(context) })),
    beginSpawning: emit({ type: "spawnPhaseBegan" }),
    deal: emit({ type: "spawnPhaseEnded" }),
    timeDeployment: assign(({ context: { match }, event }: Now) => ({
      deadlines: { DEPLOYED: match && event.tick + match.deployment },
    })),
    timeFight: assign(({ context: { match }, event }: Now) => ({
      deadlines: {
        TIME_UP: match && event.tick + match.fight,
        LAST_FLAG: match?.flags.length ? event.tick + match.lastFlag : null,
      },
    })),
    beginFight: emit({ type: "fightBegan" }),
    timeCapture: assign(({ context, event }: Now) => {
      assertEvent(event, "FLAG_HELD");
      const taking = event.side && { side: event.side, due: event.tick + (context.match?.capture ?? 0) };
      return contesting(context, withTaker(context.contest, event.flag, taking));
    }),
    takeFlags: base.enqueueActions(({ context, event, enqueue }) => {
      const contest = withCaptures(context.contest, event.tick);
      enqueue.assign(contesting(context, contest));
      for (const { at, owner } of contest.flags.filter((flag) => !context.contest.flags.includes(flag)))
        if (owner) enqueue.emit({ type: "flagTaken", at, side: owner });
    }),
    keepOneFlag: assign(({ context: { contest, deadlines }, event }: Now) =>
      contesting({ deadlines: { ...deadlines, LAST_FLAG: null } }, withLastFlag(contest, event.tick)),
    ),
    // The chart does not know who is left, so it asks for the count that ends the round.
    callTime: emit({ type: "roundCalled", by: "time" }),
    callMorale: emit({ type: "roundCalled", by: "morale" }),
    score: base.enqueueActions(({ context, event, enqueue }) => {
      const result = resultOf({ context, event });
      enqueue.assign({
        results: [...context.results, result],
        contest: frozen(context.contest, event.tick),
        deadlines: {},
      });
      enqueue.emit({ type: "roundEnded", result });
    }),
    announceWinner: emit({ type: "matchEnded" }),
  },
});
