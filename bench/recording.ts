import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createBattle } from "musterline";
import { advance, endingOf, loadScenario, playSteps, recordToFile } from "musterline/node";
import { timed, type Row } from "./row.ts";

const RUNS = 15;

/** The mean tick of captain-march with and without a recording, its opening and closing included. */
export async function rows(): Promise<Row[]> {
  const scenario = await loadScenario("captain-march");
  const folder = mkdtempSync(join(tmpdir(), "musterline-"));
  let files = 0;
  const meanTick = (isRecorded: boolean): number => {
    const battle = createBattle({ ...scenario.settings, terrain: scenario.terrain });
    const total = timed(() => {
      if (isRecorded) recordToFile(battle, join(folder, `${files++}.recording`));
      playSteps(scenario, battle);
      while (!endingOf(scenario, battle)) advance(scenario, battle);
      battle.stop();
    });
    return total / battle.ticks;
  };
  // The two take turns, so that a busy machine slows both.
  const runs = Array.from({ length: RUNS }, () => [meanTick(true), meanTick(false)]);
  rmSync(folder, { recursive: true });
  const [ours, theirs] = [0, 1].map((kind) => Math.min(...runs.map((run) => run[kind])));
  return [
    {
      work: "1,040 units marching, recorded to a file",
      beside: "The same, not recorded",
      ours,
      theirs,
      unit: "ms",
      target: { atMost: 1.1 },
    },
  ];
}
