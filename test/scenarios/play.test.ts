import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { advance, endingOf, loadScenario, playSteps, readScenario } from "../../hosts/node/index.ts";
import { createBattle, restoreBattle } from "../../index.ts";
import { gap, watched } from "../battles.ts";

function play(scenario) {
  const { battle, of } = watched({ ...scenario.settings, terrain: scenario.terrain });
  const surprises = playSteps(scenario, battle);
  while (!endingOf(scenario, battle)) surprises.push(...advance(scenario, battle));
  return { battle, of, surprises, ending: endingOf(scenario, battle) };
}

const RANKS = `
timeline:
  - count: 3
    shift: { x: 0, y: 20 }
    request: { type: createSquad, id: east-$n, side: east, size: 4, at: { x: 0, y: 0 }, facing: { x: 1, y: 0 } }
  - request: { type: createSquad, id: idle, side: west, size: 4, at: { x: -50, y: 0 } }
`;

test("a count numbers and shifts its copies, and a relative move starts from each squad of the side", () => {
  const { battle, surprises, ending } = play(
    readScenario(`${RANKS}
  - second: 1
    each: squad
    side: east
    relative: true
    request: { type: command, squad: $squad, order: { type: move, to: { x: 0, y: 10 }, facing: { x: 0, y: -1 } } }`),
  );
  expect([surprises, ending]).toEqual([[], "settled"]);
  for (const n of [1, 2, 3]) {
    expect(gap(battle.squad(`east-${n}`).centre, { x: 10, y: 20 * (n - 1) })).toBeLessThan(0.1);
    expect(battle.squad(`east-${n}`).facing.x).toBeCloseTo(-1);
  }
  expect(battle.squad("idle").centre).toEqual({ x: -50, y: 0 });
});

test("refusals are reported with their line unless they are expected, and so are expected ones that do not come", () => {
  const { surprises } = play(
    readScenario(`${RANKS}  - { request: { type: kill, unit: nobody } }
  - { request: { type: kill, unit: nobody }, expect: unknown }
  - { request: { type: kill, unit: nobody }, expect: anything }
  - { request: { type: kill, unit: 7 }, expect: invalid }
  - { request: { type: kill, unit: nobody }, expect: notOwner }
  - { tick: 2, request: { type: disband, squad: idle }, expect: unknown }
  - { each: squad, side: East, request: { type: disband, squad: $squad } }`),
  );
  expect(surprises.map((surprise) => surprise.message)).toEqual([
    expect.stringMatching(/^Line 7: at tick 0, kill was refused as unknown: .*nobody/),
    expect.stringMatching(/^Line 11: .*where a refusal as notOwner was expected/),
    expect.stringMatching(/^Line 12: at tick 2, disband was accepted/),
    expect.stringMatching(/^Line 13: .*no squad on the side "East".*did you mean "east"/),
  ]);
});

test("a length is run exactly, with the steps of its last tick, and bounds a march that has not settled", () => {
  const exact = play(
    readScenario(`${RANKS}  - { tick: 7, request: { type: disband, squad: idle } }\nend: { ticks: 7 }`),
  );
  expect([exact.battle.ticks, exact.battle.squad("idle")]).toEqual([7, undefined]);
  const march = "  - request: { type: command, squad: idle, order: { type: move, to: { x: -900, y: 0 } } }";
  const bounded = play(readScenario(`${RANKS}${march}\nend: { when: settled, seconds: 3 }`));
  expect([bounded.battle.ticks, bounded.ending]).toEqual([180, "time"]);
});

test("a battle restored at every tick of a scenario reaches the original's hashes", async () => {
  const scenario = await loadScenario("test/fixtures/skirmish.yaml");
  const { settings, terrain } = scenario;
  const original = createBattle({ ...settings, terrain });
  let restored = createBattle({ ...settings, terrain });
  for (const battle of [original, restored]) playSteps(scenario, battle);
  while (!endingOf(scenario, original)) {
    restored = restoreBattle(restored.snapshot(), { terrain });
    expect([original, restored].flatMap((battle) => advance(scenario, battle))).toEqual([]);
    expect(restored.hash()).toBe(original.hash());
  }
  expect(original.units()).toHaveLength(13);
});

const PUBLIC_MAP = "../shared/maps/AR0046SR.map";

for (const map of [undefined, PUBLIC_MAP]) {
  test.skipIf(map && !existsSync(map))(
    `every squad of captain-march arrives twice, on ${map ?? "its own map"}`,
    async () => {
      const { battle, of, surprises, ending } = play(await loadScenario("captain-march", { map }));
      expect([surprises, ending, of("unit.spawned").length, of("squad.blocked")]).toEqual([
        [],
        "settled",
        1040,
        [],
      ]);
      const twice = battle.squads().flatMap(({ id }) => [id, id]);
      expect(
        of("squad.arrived")
          .map((event) => event.squad)
          .sort(),
      ).toEqual(twice.sort());
    },
  );
}
