import { readdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import * as features from "../../features/index.ts";
import * as modes from "../../modes/index.ts";
import { goldenHashes, plainScenarios } from "../golden/bundled.ts";

// That the rest compiles without a folder is held by the import rules in .dependency-cruiser.cjs.
const LISTS = { features, modes };
const SETTINGS = {
  open: {},
  captain: { captain: { botsPerSide: 6, deploymentSeconds: 0 } },
  enlisted: {},
};

/** Loads a module of a library whose list of features, or of modes, has other lines. */
function loadWith(list, lines, path) {
  vi.resetModules();
  vi.doMock(`../../${list}/index.ts`, () => lines);
  return import(path);
}

afterEach(() => Object.keys(LISTS).forEach((list) => vi.doUnmock(`../../${list}/index.ts`)));

test.each(Object.keys(LISTS))("every folder of %s has one line in the list", (list) => {
  const folders = readdirSync(list).filter((name) => name !== "index.ts");
  const names = Object.keys(LISTS[list]).map((name) => name.replace(/[A-Z]/g, "-$&").toLowerCase());
  expect(names.sort()).toEqual(folders.sort());
});

test.each(Object.entries(LISTS).flatMap(([list, lines]) => Object.keys(lines).map((name) => [name, list])))(
  "without %s, a squad marches in every other mode, and a snapshot restores",
  async (removed, list) => {
    const lines = Object.fromEntries(Object.entries(LISTS[list]).filter(([name]) => name !== removed));
    const { createBattle, restoreBattle } = await loadWith(list, lines, "../../index.ts");
    for (const mode of Object.keys(modes).filter((name) => name !== removed)) {
      const battle = createBattle({ mode, ...SETTINGS[mode] });
      const side = "attacker";
      battle.createSquad({ id: "first", side, size: 6, at: { x: 0, y: -60 } });
      battle.join({ peer: "ann", side });
      battle.start();
      for (let tick = 0; tick < 300; tick++) battle.tick();
      expect(battle.command({ squad: "first" }, { type: "move", to: { x: 10, y: -60 } }).ok).toBe(true);
      const copy = restoreBattle(battle.snapshot());
      for (let tick = 0; tick < 600; tick++) [battle, copy].forEach((each) => each.tick());
      expect(battle.squad("first").centre.x).toBeCloseTo(10, 0);
      expect(copy.hash()).toBe(battle.hash());
    }
  },
);

test("the order in which features hear news changes no scenario", async () => {
  const reversed = Object.values(features).map((feature, at) => [`feature${9 - at}`, feature]);
  const { hashesOf } = await loadWith("features", Object.fromEntries(reversed), "../golden/hashes.ts");
  const scenarios = (await plainScenarios()).filter(({ name }) => name !== "captain-50v50");
  expect(goldenHashes()).toMatchObject(hashesOf(scenarios));
});
