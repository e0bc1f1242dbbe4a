import { advance, endingOf, playSteps } from "../../formats/scenario/index.ts";
import { createBattle, gridTerrain } from "../../index.ts";

/** The hash at the end of each scenario, by name. It imports nothing from Node, so any engine can run it. */
export function hashesOf(scenarios) {
  return Object.fromEntries(
    scenarios.map(({ name, scenario, grid: { rows, heights, ...options } = {} }) => {
      const terrain = rows && gridTerrain(rows, { ...options, heights });
      const battle = createBattle({ ...scenario.settings, terrain });
      playSteps(scenario, battle);
      while (!endingOf(scenario, battle)) advance(scenario, battle);
      return [name, { ticks: battle.ticks, hash: battle.hash() }];
    }),
  );
}
