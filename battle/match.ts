import { BATTLE, type World } from "../actors/world.ts";
import type { MatchView } from "../model/captain.ts";
import { survivorsOf } from "../modes/captain/rounds.ts";
import { moraleAt } from "../rules/flags.ts";
import { leaderOf, scoreOf } from "../rules/score.ts";

export type { MatchView };

/** The battle's chart as a scoreboard, in Captain mode. */
export function matchView(world: World): MatchView | undefined {
  if (world.settings.mode !== "captain") return undefined;
  const battle = world.battle.of(BATTLE);
  const { round, match, results, contest, deadlines } = battle.context;
  const now = world.clock.ticks;
  const score = scoreOf(results);
  const over = battle.matches("ended");
  const deadline = deadlines.DEPLOYED ?? deadlines.TIME_UP;
  return {
    round,
    rounds: match?.rounds ?? null,
    score,
    over,
    winner: over ? leaderOf(score) : null,
    secondsLeft: deadline == null ? null : (deadline - now) / world.settings.tickRate,
    flags: contest.flags.map(({ at, owner, taking }) => ({
      at: { ...at },
      owner,
      taker: taking?.side ?? null,
      progress: taking ? 1 - (taking.due - now) / (match?.capture || 1) : 0,
    })),
    morale: moraleAt(contest, now),
    survivors: survivorsOf(world),
    results: structuredClone(results),
  };
}
