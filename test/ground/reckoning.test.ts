import { describe, expect, test } from "vitest";
import { level, VARIANTS } from "./levels.ts";
import { apart } from "./scenes.ts";

const FIGHT = { combat: "builtin" };

describe.each(VARIANTS)("turned $turns times, with cells of $cellSize m", (variant) => {
  test("a charge between two walls sees one enemy through, and then the other", () => {
    const walls = (x, y) => (y === 40 && x < 90) || (y === 20 && x >= 10);
    const { battle, squad, until } = level(100, 60, walls, { ...variant, ...FIGHT });
    squad("us", "red", 48, 30);
    squad("north", "blue", 30, 46, { size: 2 });
    squad("south", "blue", 70, 14, { size: 2 });
    battle.command({ squad: "us" }, { type: "charge" });
    expect(until(() => battle.squads().length === 2, 60)).toBeLessThan(60);
    expect(until(() => battle.squads().length === 1, 100)).toBeLessThan(100);
    expect(battle.squads()[0].id).toBe("us");
  });

  test.each([{ type: "charge" }, { type: "advance" }, { type: "delegate", on: true }])(
    "$type goes round a wall to an enemy just behind it",
    (order) => {
      const { battle, squad, until, heard } = level(70, 60, (x, y) => y === 30 && x < 50, {
        ...variant,
        ...FIGHT,
      });
      squad("us", "red", 20, 28.5);
      squad("them", "blue", 20, 31.6, { size: 4, files: 4 });
      battle.command({ squad: "us" }, order);
      expect(until(() => heard("unit.hit").length > 0, 50)).toBeLessThan(50);
    },
  );

  test.each([
    ["has no end", 200],
    ["is long", 90],
  ])("an enemy in the open comes before a nearer one behind a wall that %s", (_, end) => {
    const { battle, squad, until, gap } = level(100, 60, (x, y) => y === 40 && x < end, variant);
    squad("us", "red", 20, 30);
    squad("hidden", "blue", 20, 48);
    squad("open", "blue", 50, 30);
    battle.command({ squad: "us" }, { type: "charge" });
    expect(until(() => gap("us", "open") < 9, 15)).toBeLessThan(15);
  });

  test("a charge that stands at a shut gate goes in when it opens", () => {
    const { battle, squad, until, gap, boxOf } = level(
      60,
      50,
      (x, y) => y === 30 && (x < 40 || x > 43),
      variant,
    );
    battle.addObstacle({ id: "gate", ...boxOf(40, 30, 44, 31) });
    squad("us", "red", 20, 20);
    squad("them", "blue", 20, 40);
    battle.command({ squad: "us" }, { type: "charge" });
    expect(until(() => gap("us", "them") < 9, 12)).toBe(Infinity);
    battle.removeObstacle("gate");
    expect(until(() => gap("us", "them") < 9, 30)).toBeLessThan(30);
  });

  test("an attack on a target that is walled off is blocked for swords, done by bows, and taken up when a gate opens", () => {
    const scene = level(60, 90, (x, y) => y === 70 && x > 3, { ...variant, ...FIGHT });
    const { battle, squad, until, heard, boxOf } = scene;
    battle.addObstacle({ id: "gate", ...boxOf(0, 70, 4, 71) });
    squad("swords", "red", 15, 50);
    squad("bows", "red", 40, 5, { troop: "ranged" });
    squad("them", "blue", 30, 80, { size: 30 });
    for (const id of ["swords", "bows"])
      battle.assignTask({ id, side: "red", squads: [id], goal: { type: "attack", squad: "them" } });
    expect(until(() => heard("unit.hit").length > 0, 30)).toBeLessThan(30);
    expect(heard("task.released")).toMatchObject([{ squad: "swords", reason: "blocked" }]);
    battle.removeObstacle("gate");
    battle.tick(60);
    expect(battle.squad("swords").task).toBe("swords");
  });

  test("a task takes the squad with the shortest walk", () => {
    const { battle, squad, at } = level(100, 60, (x, y) => y === 30 && x < 90, variant);
    squad("behind", "red", 20, 26);
    squad("beside", "red", 50, 36);
    battle.assignTask({ id: "hold", side: "red", goal: { type: "hold", at: at(20, 36) } });
    battle.tick(1);
    expect(battle.squads().filter(({ task }) => task)).toMatchObject([{ id: "beside" }]);
  });

  test("those under an obstacle come out on their own side of a wall", () => {
    const { battle, squad, members, boxOf, heard } = level(60, 50, (x, y) => y === 30, variant);
    squad("us", "red", 30, 28.5, { files: 5 });
    battle.tick(1);
    battle.addObstacle(boxOf(24, 22, 36, 30));
    battle.tick(900);
    expect(heard("unit.teleported")).toHaveLength(10);
    expect(members("us").filter(({ x, y }) => y < 22 || (y < 30 && Math.abs(x - 30) > 6))).toHaveLength(10);
    expect(battle.units().every(({ position, intent }) => apart(position, intent.position) < 1)).toBe(true);
  });

  test("squads that move together all stay on the bank that they were sent to", () => {
    const river = (x, y) => x >= 50 && x < 54 && y > 4;
    const { battle, squad, at, members, until } = level(90, 80, river, variant);
    [6, 20, 34].forEach((x, index) => squad(`s${index}`, "red", x, 20));
    battle.command({ formation: "red:0" }, { type: "move", to: at(42, 60) });
    expect(until(() => battle.squads().every(({ order }) => order === null), 35)).toBeLessThan(35);
    expect(["s0", "s1", "s2"].flatMap(members).every(({ x, y }) => x < 50 && y > 50)).toBe(true);
  });

  test("a retreat with the map's edge behind it runs along the edge", () => {
    const { battle, squad, centre, until } = level(200, 40, () => false, variant);
    squad("us", "red", 100, 4);
    squad("them", "blue", 99, 14);
    battle.command({ squad: "us" }, { type: "retreat" });
    until(() => battle.squad("us").order === null, 40);
    expect(centre("us").x - 100).toBeGreaterThan(0.9 * battle.settings.figures.retreatDistance);
  });

  test("a guard takes no notice of an enemy who is near only through a wall", () => {
    const { battle, squad, centre } = level(100, 60, (x, y) => y === 30 && x < 90, variant);
    squad("us", "red", 20, 24, { behaviour: "guard" });
    squad("them", "blue", 20, 36);
    battle.tick(300);
    expect(apart(centre("us"), { x: 20, y: 24 })).toBeLessThan(0.5);
  });
});

test("a guard is not drawn away by one enemy while another stays near its post", () => {
  const { battle, squad, centre, until, gap } = level(200, 60, () => false);
  squad("us", "red", 30, 30, { behaviour: "guard" });
  squad("bait", "blue", 42, 30);
  squad("stays", "blue", 12, 30);
  battle.tick(120);
  battle.command({ squad: "bait" }, { type: "move", to: { x: 190, y: 30 }, speed: 2 });
  let furthest = 0;
  until(
    () => false,
    30,
    () => (furthest = Math.max(furthest, centre("us").x - 30)),
  );
  expect(furthest).toBeLessThan(25);
  expect(gap("us", "stays")).toBeLessThan(8);
});

test("a charge keeps its enemy when another is a little nearer, and leaves it for one that is much nearer", () => {
  const { battle, squad, centre } = level(300, 60, () => false);
  squad("us", "red", 150, 30);
  squad("east", "blue", 250, 30);
  battle.command({ squad: "us" }, { type: "charge" });
  battle.tick(1);
  squad("west", "blue", 65, 30);
  battle.tick(180);
  const { x } = centre("us");
  expect(x).toBeGreaterThan(155);
  squad("close", "blue", x - 30, 30);
  battle.tick(360);
  expect(centre("us").x).toBeLessThan(x - 5);
});
