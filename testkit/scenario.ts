import { writeScenario, type ScenarioData } from "../formats/scenario/index.ts";
import { rowsOf, SPEEDS } from "./maps.ts";
import type { Played } from "./play.ts";
import type { Trial, TrialOptions } from "./random-battle.ts";

/** A trial as it was played, in YAML for `musterline run`. Its description says what a scenario cannot hold. */
export function scenarioOf(
  { settings, ground, listeners }: Trial,
  { referee, violation }: Played,
  options: TrialOptions,
): string {
  const { timeline, battle, restoredAt } = referee;
  const notes = [
    violation?.message,
    restoredAt !== undefined && `A copy was restored at tick ${restoredAt}`,
    ground?.kind === "heights" && "The map had heights",
    ground?.kind === "host" && "The map was given as a host's own terrain",
    listeners && `Subscribers and handlers were made to ${listeners}`,
    options.terrain && `It needs the terrain ${options.terrain.id}`,
  ];
  return writeScenario({
    description: notes.filter(Boolean).join(". "),
    settings: { ...settings, ...options.settings },
    ...(ground && {
      map: { rows: `${rowsOf(ground).join("\n")}\n`, ...(ground.kind === "speeds" && { speeds: SPEEDS }) },
    }),
    timeline: timeline.map(({ tick, request, result }) => ({
      tick,
      request,
      // One that is refused unread may be malformed as well.
      ...(result?.ok === false && { expect: result.reason === "rateLimited" ? "anything" : result.reason }),
    })),
    end: { ticks: battle.ticks },
  } satisfies ScenarioData);
}
