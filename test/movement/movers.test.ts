import { describe, expect, test } from "vitest";
import { expectRestores, gap, ok, tickUntil, watched } from "../battles.ts";
import { drawn, wallWithGate } from "./ground.ts";
import { detourCrowd, exact, heavy, lags, stopsShort } from "./movers.ts";

const GOAL = { x: -10, y: 10 };

function march(mover, spec, config = {}) {
  const { battle, of } = watched({ movement: "external", tickRate: 20, ...config });
  ok(battle.createSquad({ id: "a", side: "red", at: { x: -6, y: -8 }, ...spec }));
  battle.tick(2);
  const move = mover(battle);
  ok(battle.command({ squad: "a" }, { type: "move", to: GOAL }));
  const seconds = tickUntil(battle, () => of("order.ended").length > 0, 60, move);
  const run = (ticks) => Array.from({ length: ticks }, () => (battle.tick(), move()));
  return { battle, of, seconds, run };
}

const areStill = (battle) => battle.units().every(({ intent }) => !intent.shouldMove);
const worstGap = (battle) =>
  Math.max(...battle.units().map((unit) => gap(unit.position, unit.intent.position)));

const SQUADS = [{ size: 1 }, { size: 14 }, { size: 12, shape: "shieldWall" }, { size: 6, troop: "cavalry" }];
const HAND_MADE = {
  "stops 0.2 m short": stopsShort(0.2),
  "stops 1 m short": stopsShort(1),
  "lags by 0.3 s": lags(0.3),
  "lags by a second": lags(1),
  "overshoots a little": heavy(2),
  "overshoots by metres": heavy(0.5),
};
const CROWDS = {
  "is the Detour crowd with light separation": detourCrowd({ separationWeight: 0.5 }),
  "is the Detour crowd with strong separation": detourCrowd({ separationWeight: 2 }),
};

describe.each(Object.entries({ ...HAND_MADE, ...CROWDS }))("a mover that %s", (_, mover) => {
  test.each(SQUADS)("brings %j to its goal, where it is left in peace", (spec) => {
    const { battle, of, run } = march(mover, spec);
    expect([of("squad.arrived").length, of("squad.blocked")]).toEqual([1, []]);
    run(200);
    expect([battle.squad("a").centre, areStill(battle)]).toEqual([GOAL, true]);
    expect(worstGap(battle)).toBeLessThan(1.25);
  });
});

test.each(Object.entries(HAND_MADE))("a mover that %s gets through a gate", (_, mover) => {
  const { of } = march(mover, { size: 9 }, { terrain: drawn(wallWithGate(2), { half: 30 }) });
  expect(of("squad.arrived")).toHaveLength(1);
});

test("a crowd that never rests arrives too, though it spreads a shield wall", () => {
  const { of } = march(detourCrowd({ separationWeight: 2, rests: false }), { size: 18, shape: "shieldWall" });
  expect(of("squad.arrived")).toHaveLength(1);
});

test("stopping short costs under 2 s, and one who is then knocked back is called in again", () => {
  const { battle, seconds, run } = march(stopsShort(0.5), { size: 4 });
  expect(seconds).toBeLessThan(march(exact, { size: 4 }).seconds + 2);
  expectRestores(battle, 10);
  const { id, intent } = battle.units()[0];
  ok(battle.setPosition(id, { x: intent.position.x, y: intent.position.y - 1 }));
  run(1);
  expect(battle.unit(id).intent.shouldMove).toBe(true);
  run(60);
  expect([areStill(battle), worstGap(battle) <= 0.5]).toEqual([true, true]);
});

test("a mover that stops further off than moverTolerance is stuck", () => {
  const outcomeWith = (figures) =>
    march(stopsShort(1.8), { size: 4 }, { figures }).of("order.ended")[0].outcome;
  expect([outcomeWith({}), outcomeWith({ moverTolerance: 2 })]).toEqual(["blocked", "done"]);
});
