import { describe, expect, it } from "vitest";
import { createBattle, gridTerrain } from "../../index.ts";
import { membersOf, ok, tickUntil } from "../battles.ts";
import { reach, wait } from "./matches.ts";

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);
const overSeeds = (count, measure) => seeds(count).reduce((sum, seed) => sum + measure(seed), 0);
const left = (battle, side) => battle.units({ side }).length;
const harm = (battle, side, size) => battle.units({ side }).reduce((sum, unit) => sum - unit.health, size);

/** Blue stands at the origin and faces red, 30 m off, unless either is told otherwise. */
function facingOff(seed, red, blue, config) {
  const battle = createBattle({ seed, combat: "builtin", ...config });
  ok(
    battle.createSquad({
      id: "red",
      side: "red",
      at: { x: 0, y: 30 },
      facing: { x: 0, y: -1 },
      size: 12,
      ...red,
    }),
  );
  ok(battle.createSquad({ id: "blue", side: "blue", at: { x: 0, y: 0 }, size: 12, ...blue }));
  return battle;
}

function after(seconds, battle, order) {
  if (order) ok(battle.command({ squad: "red" }, order));
  wait(battle, seconds);
  return battle;
}

describe("built-in combat", () => {
  it.each([
    ["infantry", { teamCap: 1, botsPerSide: 8 }],
    ["mixed troops", { teamCap: 3, botsPerSide: 9, troops: ["infantry", "cavalry", "ranged"] }],
  ])(
    "gives mirrored armies of %s from 35 to 65 wins each in 100 seeds",
    (_, army) => {
      const winners = seeds(100).map((seed) => {
        const battle = createBattle({
          seed,
          mode: "captain",
          combat: "builtin",
          captain: { ...army, aiCaptains: true },
        });
        battle.start();
        reach(battle, "ended", 300);
        return battle.match().winner;
      });
      for (const side of ["attacker", "defender"]) {
        const wins = winners.filter((winner) => winner === side).length;
        expect(wins).toBeGreaterThanOrEqual(35);
        expect(wins).toBeLessThanOrEqual(65);
      }
    },
    60_000,
  );

  it("has a shield wall lose fewer to archers than a loose crowd, unless it turns its back", () => {
    const lost = (blue) =>
      overSeeds(100, (seed) => 12 - left(after(20, facingOff(seed, { troop: "ranged" }, blue)), "blue"));
    const [wall, loose] = [lost({ shape: "shieldWall" }), lost({ shape: "loose" })];
    expect(wall).toBeLessThan(loose / 2);
    expect(lost({ shape: "shieldWall", facing: { x: 0, y: -1 } })).toBeGreaterThan(loose);
  }, 60_000);

  it("has a charge into a flank do better than one into the front", () => {
    const lead = (facing) =>
      overSeeds(100, (seed) => {
        const battle = after(14, facingOff(seed, {}, { facing }), { type: "charge" });
        return left(battle, "red") - left(battle, "blue");
      });
    expect(lead({ x: 1, y: 0 })).toBeGreaterThan(lead({ x: 0, y: 1 }) + 100);
  }, 60_000);

  it("gives an edge to a charge over an advance, and to riders over those on foot", () => {
    const lead = (red, ...orders) =>
      overSeeds(10, (seed) => {
        const battle = facingOff(seed, red, {});
        for (const order of orders) battle.command({ squad: "red" }, order);
        tickUntil(
          battle,
          () => harm(battle, "blue", 12) > 0,
          20,
          () => battle.tick(5),
        );
        wait(battle, 4);
        return harm(battle, "blue", 12) - harm(battle, "red", 12);
      });
    const charge = { type: "charge" };
    expect(lead({}, charge)).toBeGreaterThan(lead({}, { type: "advance" }));
    expect(lead({ troop: "cavalry" }, charge)).toBeGreaterThan(
      lead({ troop: "cavalry" }, { type: "mount", mounted: false }, charge),
    );
  });

  it("has archers advance to within range, and shoot only while they may", () => {
    const battle = facingOff(1, { troop: "ranged", at: { x: 0, y: 70 } });
    battle.command({ squad: "red" }, { type: "fire", allowed: false });
    expect(harm(after(20, battle, { type: "advance" }), "blue", 12)).toBe(0);
    expect(harm(after(10, battle, { type: "fire", allowed: true }), "blue", 12)).toBeGreaterThan(1);
    expect(harm(battle, "red", 12)).toBe(0);
  });

  it("stops a march that meets the enemy, which goes on once the way is clear", () => {
    const battle = facingOff(1, {}, { size: 30 }, { figures: { combat: { blowDamage: 0.001 } } });
    const rearmost = () => Math.min(...membersOf(battle, "red").map((unit) => unit.position.y));
    after(30, battle, { type: "move", to: { x: 0, y: -30 } });
    expect(rearmost()).toBeGreaterThan(0);
    expect(battle.squad("red").order).not.toBeNull();
    battle.disband("blue");
    wait(battle, 15);
    expect([rearmost() < -29, battle.squad("red").order]).toEqual([true, null]);
  });

  it("lets a squad retreat out of a melee", () => {
    const battle = after(9, facingOff(1), { type: "charge" });
    expect(harm(battle, "red", 12)).toBeGreaterThan(0);
    after(10, battle, { type: "retreat" });
    expect(Math.min(...membersOf(battle, "red").map((unit) => unit.position.y))).toBeGreaterThan(25);
  });

  it("lands no blow through a wall", () => {
    const terrain = gridTerrain([...Array(4).fill("...."), "####", ...Array(4).fill("....")], {
      cellSize: 0.5,
    });
    const [red, blue] = [1.5, 3].map((y) => ({ at: { x: 1, y }, size: 1 }));
    expect(harm(after(5, facingOff(1, red, blue, { terrain })), "red", 1)).toBe(0);
    expect(harm(after(5, facingOff(1, red, blue)), "red", 1)).toBeGreaterThan(0);
  });

  it("is decided by the seed, and is off unless asked for", () => {
    const healths = (seed, config) =>
      after(10, facingOff(seed, {}, {}, config), { type: "charge" })
        .units()
        .map((unit) => unit.health);
    expect(healths(1)).toEqual(healths(1));
    expect(healths(1)).not.toEqual(healths(2));
    expect(healths(1, { combat: "external" })).toEqual(Array(24).fill(undefined));
  });
});
