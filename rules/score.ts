import type { BySide, RoundEnd, RoundResult, Side } from "../model/captain.ts";

/** The side with the higher figure, or null if they are level. */
export const leaderOf = ({ attacker, defender }: BySide): Side | null =>
  attacker === defender ? null : attacker > defender ? "attacker" : "defender";

/** Who wins a round. Morale decides unless a side is wiped out; where it is level, numbers do. */
export const roundWinner = (by: RoundEnd, morale: number, survivors: BySide): Side | null =>
  by === "wipeOut" || morale === 0 ? leaderOf(survivors) : morale > 0 ? "attacker" : "defender";

export function scoreOf(results: readonly RoundResult[]): BySide {
  const won = (side: Side): number => results.filter(({ winner }) => winner === side).length;
  return { attacker: won("attacker"), defender: won("defender") };
}

/** Whether the rounds still to play could no longer change who wins. */
export function isDecided(results: readonly RoundResult[], rounds: number): boolean {
  const { attacker, defender } = scoreOf(results);
  const left = rounds - results.length;
  return left === 0 || Math.abs(attacker - defender) > left;
}
