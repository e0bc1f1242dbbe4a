import type { BattleActor } from "../../actors/battle.ts";
import type { Field } from "../../field/field.ts";
import type { MatchView } from "../../model/captain.ts";
import { moraleAt } from "../../rules/flags.ts";
import { leaderOf, scoreOf } from "../../rules/score.ts";
import { survivorsOf } from "./rounds.ts";

/** The battle's chart as a scoreboard. */
export function matchView(field: Field, { state, context }: BattleActor, now: number): MatchView {
  const { round, match, results, contest, deadlines } = context;
  const score = scoreOf(results);
  const over = state === "ended";
  const deadline = deadlines.DEPLOYED ?? deadlines.TIME_UP;
  return {
    round,
    rounds: match?.rounds ?? null,
    score,
    over,
    winner: over ? leaderOf(score) : null,
    secondsLeft: deadline == null ? null : (deadline - now) / field.settings.tickRate,
    flags: contest.flags.map(({ at, owner, taking }) => ({
      at: { ...at },
      owner,
      taker: taking?.side ?? null,
      progress: taking ? 1 - (taking.due - now) / (match?.capture || 1) : 0,
    })),
    morale: moraleAt(contest, now),
    survivors: survivorsOf(field),
    results: structuredClone(results),
  };
}
