// Writes a snapshot and a recording of the present versions into test/fixtures/, beside those of earlier ones.
// Run it with `npx tsx scripts/write-fixtures.ts` after raising a version in formats/state/versions.ts.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { FORMAT_VERSION, SIMULATION_VERSION } from "../formats/state/versions.ts";
import { advance, endingOf, loadScenario, playSteps, recordToFile } from "../hosts/node/index.ts";
import { createBattle } from "../index.ts";

const inFixtures = (name: string): string =>
  fileURLToPath(new URL(`../test/fixtures/${name}`, import.meta.url));
const stem = inFixtures(`format-${FORMAT_VERSION}-simulation-${SIMULATION_VERSION}`);

const scenario = await loadScenario(inFixtures("skirmish.yaml"));
const battle = createBattle({ ...scenario.settings, terrain: scenario.terrain });
recordToFile(battle, `${stem}.recording`, { hashEvery: 30, keyframeEvery: 240 });
const surprises = playSteps(scenario, battle);
while (!endingOf(scenario, battle)) {
  surprises.push(...advance(scenario, battle));
  if (battle.ticks === 120) writeFileSync(`${stem}.snapshot`, battle.snapshot());
}
battle.stop();
if (surprises.length > 0) throw new Error(surprises[0].message);
