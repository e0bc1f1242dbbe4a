import { expect, it } from "vitest";
import { advance, endingOf, loadScenario, playSteps } from "../../hosts/node/index.ts";
import { watched } from "../battles.ts";

it.each([
  ["enlisted-field", Array(4).fill("teleported")],
  ["enlisted-siege", ["teleported", "teleported"]],
  ["enlisted-naval", ["naval", "naval"]],
])("places every player of %s, and ends with every march made", async (name, outcomes) => {
  const scenario = await loadScenario(name);
  const { battle, of } = watched({ ...scenario.settings, terrain: scenario.terrain });
  const surprises = playSteps(scenario, battle);
  while (!endingOf(scenario, battle)) surprises.push(...advance(scenario, battle));
  expect([surprises, of("squad.blocked")]).toEqual([[], []]);
  expect(of("peer.placed").map(({ outcome }) => outcome)).toEqual(outcomes);
  expect(battle.ticks).toBeLessThan(scenario.end.ticks);
});
