import type { Battle, MatchView, ModeView } from "../../index.ts";
import { printable } from "../../model/text.ts";

/** What happened in a run or a replay. */
export type RunSummary = {
  ticks: number;
  battleSeconds: number;
  realSeconds: number;
  state: string;
  unitsSpawned: number;
  unitsDied: number;
  survivors: { side: string; units: number }[];
  squads: number;
  arrivals: number;
  blockages: number;
  errors: number;
  match?: MatchView;
  mode?: ModeView;
  hash: string;
};

/** Counts events, and the time since it was made. */
export class EventCounter {
  private readonly counts = new Map<string, number>();
  private readonly started = performance.now();

  watch(battle: Battle): void {
    battle.events$.subscribe((event) => {
      const kind = event.type === "log" ? event.level : event.type;
      this.counts.set(kind, this.count(kind) + 1);
    });
  }

  summary(battle: Battle, firstTick = 0): RunSummary {
    const realSeconds = Math.round(performance.now() - this.started) / 1000;
    const sides = new Map<string, number>();
    for (const side of battle.bulk.roster().sides)
      if (side !== null) sides.set(side, (sides.get(side) ?? 0) + 1);
    return {
      ticks: battle.ticks,
      battleSeconds: (battle.ticks - firstTick) / battle.settings.tickRate,
      realSeconds,
      state: battle.state,
      unitsSpawned: this.count("unit.spawned"),
      unitsDied: this.count("unit.died"),
      survivors: [...sides].map(([side, units]) => ({ side, units })),
      squads: battle.squads().length,
      arrivals: this.count("squad.arrived"),
      blockages: this.count("squad.blocked"),
      errors: this.count("error"),
      match: battle.match(),
      mode: battle.mode(),
      hash: battle.hash(),
    };
  }

  private count(kind: string): number {
    return this.counts.get(kind) ?? 0;
  }
}

export type SummaryRow = [label: string, text: string];

const formatNumber = (value: number, decimals = 0): string =>
  value.toLocaleString("en-GB", { maximumFractionDigits: decimals });

function describeMatch(match: MatchView | undefined): SummaryRow[] {
  if (!match || match.results.length === 0) return [];
  const { results, score, over, winner } = match;
  const verdict = !over ? "not yet decided" : winner === null ? "a draw" : `the ${winner} wins`;
  return [
    ...results.map(({ round, winner, by, survivors }): SummaryRow => [
      `Round ${round}`,
      `${winner ?? "drawn"}, by ${by}; survivors ${survivors.attacker} to ${survivors.defender}`,
    ]),
    ["Score", `attacker ${score.attacker}, defender ${score.defender}: ${verdict}`],
  ];
}

/** An outcome as a small table for a terminal. */
export function formatSummary(title: string, summary: RunSummary, more: SummaryRow[]): string {
  const { ticks, battleSeconds, realSeconds, survivors, errors, mode } = summary;
  const speed = battleSeconds / realSeconds;
  const pace = speed > 0 && speed < Infinity ? `, ${formatNumber(speed, speed < 10 ? 1 : 0)}× real time` : "";
  const lines: SummaryRow[] = [
    [
      "Ran",
      `to tick ${formatNumber(ticks)}: ${formatNumber(battleSeconds, 1)} s of battle in ${formatNumber(realSeconds, 2)} s${pace}`,
    ],
    ...more,
    ["Units", `${formatNumber(summary.unitsSpawned)} spawned, ${formatNumber(summary.unitsDied)} died`],
    ["Standing", survivors.map(({ side, units }) => `${side} ${formatNumber(units)}`).join(", ") || "nobody"],
    [
      "Squads",
      `${formatNumber(summary.squads)}; moves: ${formatNumber(summary.arrivals)} arrived, ${formatNumber(summary.blockages)} blocked`,
    ],
    ...describeMatch(summary.match),
    ["Mode", mode ? `${mode.name}: ${mode.status}${mode.winner ? `, won by ${mode.winner}` : ""}` : ""],
    ["Errors", errors > 0 ? `${formatNumber(errors)} logged` : ""],
    ["Hash", summary.hash],
  ];
  const table = lines.filter(([, text]) => text).map(([label, text]) => `  ${label.padEnd(10)}${text}`);
  return [title, ...table].map(printable).join("\n");
}
