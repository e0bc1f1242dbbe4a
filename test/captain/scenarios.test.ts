import { expect, it } from "vitest";
import { advance, loadScenario, playSteps } from "../../hosts/node/index.ts";
import { expectRestores, watched } from "../battles.ts";

async function opened(name) {
  const scenario = await loadScenario(name);
  const watch = watched({ ...scenario.settings, terrain: scenario.terrain });
  expect(playSteps(scenario, watch.battle)).toEqual([]);
  return { scenario, ...watch };
}

it("fights a round of captain-20v20 with 1,040 units of four classes, restored in mid-melee", async () => {
  const { scenario, battle, of } = await opened("captain-20v20");
  while (of("unit.died").length < 200) battle.tick(60);
  expect(of("unit.spawned")).toHaveLength(1040);
  expectRestores(battle, 120, { terrain: scenario.terrain });
  while (battle.state === "fighting") battle.tick(60);
  expect(battle.match()).toMatchObject({ round: 2, rounds: 5, results: [{ winner: expect.any(String) }] });
  expect(new Set(of("unit.died").map(({ last }) => last.troop)).size).toBe(4);
  expect(of("log").filter(({ level }) => level !== "info")).toEqual([]);
}, 120_000);

it("musters a hundred captains and 2,600 units in captain-50v50", async () => {
  const { scenario, battle } = await opened("captain-50v50");
  while (battle.state === "spawning") advance(scenario, battle);
  expect([battle.peers().length, battle.units().length]).toEqual([100, 2600]);
});
