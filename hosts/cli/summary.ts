import type { Battle, MatchView } from "../../index.ts";
import { printable } from "../../model/text.ts";

/** What happened in a run or a replay. */
export type Outcome = {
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
  hash: string;
};

/** Counts a battle's events from now on. The function returned gives the outcome so far. */
export function tally(battle: Battle): () => Outcome {
  const counts = new Map<string, number>();
  battle.events$.subscribe((event) => {
    const kind = event.type === "log" ? event.level : event.type;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  });
  const started = performance.now();
  return () => {
    const realSeconds = Math.round(performance.now() - started) / 1000;
    const sides = new Map<string, number>();
    for (const { side } of battle.units()) sides.set(side, (sides.get(side) ?? 0) + 1);
    return {
      ticks: battle.ticks,
      battleSeconds: battle.ticks / battle.settings.tickRate,
      realSeconds,
      state: battle.state,
      unitsSpawned: counts.get("unit.spawned") ?? 0,
      unitsDied: counts.get("unit.died") ?? 0,
      survivors: [...sides].map(([side, units]) => ({ side, units })),
      squads: battle.squads().length,
      arrivals: counts.get("squad.arrived") ?? 0,
      blockages: counts.get("squad.blocked") ?? 0,
      errors: counts.get("error") ?? 0,
      match: battle.match(),
      hash: battle.hash(),
    };
  };
}

export type Line = [label: string, text: string];

const figure = (value: number, decimals = 0): string =>
  value.toLocaleString("en-GB", { maximumFractionDigits: decimals });

/** An outcome as a small table for a terminal. */
export function describeOutcome(title: string, outcome: Outcome, more: Line[]): string {
  const { ticks, battleSeconds, realSeconds, survivors, errors } = outcome;
  const speed = battleSeconds / realSeconds;
  const pace = speed > 0 && speed < Infinity ? `, ${figure(speed, speed < 10 ? 1 : 0)}× real time` : "";
  const lines: Line[] = [
    [
      "Ran",
      `${figure(ticks)} ticks, ${figure(battleSeconds, 1)} s of battle in ${figure(realSeconds, 2)} s${pace}`,
    ],
    ...more,
    ["Units", `${figure(outcome.unitsSpawned)} spawned, ${figure(outcome.unitsDied)} died`],
    ["Standing", survivors.map(({ side, units }) => `${side} ${figure(units)}`).join(", ") || "nobody"],
    [
      "Squads",
      `${figure(outcome.squads)}; moves: ${figure(outcome.arrivals)} arrived, ${figure(outcome.blockages)} blocked`,
    ],
    ["Errors", errors > 0 ? `${figure(errors)} logged` : ""],
    ["Hash", outcome.hash],
  ];
  const table = lines.filter(([, text]) => text).map(([label, text]) => `  ${label.padEnd(10)}${text}`);
  return [title, ...table].map(printable).join("\n");
}
