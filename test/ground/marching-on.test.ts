import { describe, expect, test } from "vitest";
import { createBattle, gridTerrain, restoreBattle } from "../../index.ts";
import { level, VARIANTS } from "./levels.ts";
import { along, apart, draw } from "./scenes.ts";

const zigzag = (x, y) => y % 40 === 0 && y > 0 && (y % 80 === 0 ? x >= 10 : x < 190);

describe.each(VARIANTS)("turned $turns times, with cells of $cellSize m", (variant) => {
  test("a squad that is aimed again, or sees obstacles come, ten times a second keeps its pace", () => {
    const [once, ...disturbed] = [
      () => {},
      ({ battle, at }, tenth) =>
        battle.command({ squad: "us" }, { type: "move", to: at(20 + (tenth % 5), 180) }),
      ({ battle, boxOf }, tenth) =>
        tenth % 2
          ? battle.removeObstacle("far")
          : battle.addObstacle({ id: "far", ...boxOf(150, 190, 152, 192) }),
    ].map((disturb) => {
      const scene = level(200, 200, zigzag, variant);
      scene.squad("us", "red", 20, 20);
      scene.battle.command({ squad: "us" }, { type: "move", to: scene.at(20, 180) });
      scene.until(
        () => false,
        10,
        (tenth) => disturb(scene, tenth),
      );
      return scene.centre("us").x - 20;
    });
    expect(once).toBeGreaterThan(22);
    for (const metres of disturbed) expect(metres).toBeGreaterThan(0.9 * once);
  });

  test("a squad turns back to a gate that opens, and says so", () => {
    const wall = (x, y) => y === 30 && x < 130 && (x < 18 || x > 21);
    const { battle, squad, at, boxOf, until, heard } = level(140, 60, wall, variant);
    battle.addObstacle({ id: "gate", ...boxOf(18, 30, 22, 31) });
    battle.addObstacle({ id: "cart", ...boxOf(40, 8, 42, 10) });
    squad("us", "red", 20, 20);
    battle.command({ squad: "us" }, { type: "move", to: at(20, 40) });
    battle.tick(30);
    battle.removeObstacle("cart");
    battle.tick(30);
    battle.removeObstacle("gate");
    expect(until(() => heard("squad.arrived").length > 0, 15)).toBeLessThan(15);
    expect(heard("squad.rerouted")).toMatchObject([{ squad: "us", obstacle: "gate" }]);
    expect(heard("obstacle.added")).toMatchObject([{ obstacle: "gate" }, { obstacle: "cart" }]);
    expect(heard("obstacle.removed")).toMatchObject([{ obstacle: "cart" }, { obstacle: "gate" }]);
  });
});

test("a squad that is aimed again and again gets through a long passage as soon, and ends where it was last sent", () => {
  const [once, often] = [0, 1].map((drift) => {
    const { battle, squad, until, members, centre } = level(
      60,
      90,
      (x, y) => y >= 30 && y < 45 && (x < 29 || x > 31),
    );
    squad("us", "red", 20, 15, { size: 24 });
    let to;
    const seconds = until(
      () => members("us").every(({ y }) => y > 45),
      60,
      (tenth) =>
        battle.command({ squad: "us" }, { type: "move", to: (to = { x: 20 + drift * (tenth % 5), y: 80 }) }),
    );
    until(() => battle.squad("us").order === null, 30);
    expect(apart(centre("us"), to)).toBeLessThan(0.1);
    return seconds;
  });
  expect(often).toBeLessThan(1.15 * once);
});

test("a path of many legs is marched without a halt, and a snapshot taken on the way goes on alike", () => {
  const { battle, terrain, squad, until, heard, centre } = level(200, 200, zigzag);
  squad("us", "red", 20, 20, { size: 4 });
  battle.command({ squad: "us" }, { type: "move", to: { x: 20, y: 180 } });
  battle.tick(120);
  let [last, slowest, copy] = [centre("us"), Infinity];
  battle.transitions$.subscribe(({ event }) => event === "GO" && (copy ??= "due"));
  const seconds = until(
    () => heard("squad.arrived").length > 0,
    330,
    (tenth) => {
      if (copy === "due") copy = restoreBattle(battle.snapshot(), { terrain });
      if (tenth % 10 !== 9 || apart(last, { x: 20, y: 180 }) < 10) return;
      slowest = Math.min(slowest, apart(last, (last = centre("us"))));
    },
  );
  expect(seconds).toBeLessThan(330);
  expect(slowest).toBeGreaterThan(1);
  expect(apart(centre("us"), { x: 20, y: 180 })).toBeLessThan(0.1);
  copy.tick(battle.ticks - copy.ticks);
  expect(copy.hash()).toBe(battle.hash());
});

describe("on a wood of 512² cut by a river", () => {
  const isTree = (x, y) => (x * 7919 + y * y * 104729) % 41 === 0 && y > 30;
  const terrain = gridTerrain(draw(512, 512, (x, y) => Math.abs(y - 256) < 4 || isTree(x, y)));
  const across = { type: "move", to: { x: 400, y: 500 } };

  test("a preview ends on the near bank, and marks where its path becomes a sketch", () => {
    const battle = createBattle({ terrain });
    battle.createSquad({ id: "us", side: "red", at: { x: 20, y: 10 }, size: 10 });
    const [{ centre, path, exactPoints }] = battle.preview({ squad: "us" }, across).squads;
    expect(apart(centre, { x: 400, y: 252.6 })).toBeLessThan(1.5);
    expect(path.at(-1)).toEqual(centre);
    expect(exactPoints).toBeGreaterThan(1);
    expect(exactPoints).toBeLessThan(path.length);
    expect(along(path).every(({ y }) => y < 253)).toBe(true);
  });

  test("a short move sets off in the tick that it is given, behind forty long ones, and all of those do too in time", () => {
    const battle = createBattle({ terrain });
    const ids = Array.from({ length: 41 }, (_, index) => `s${index}`);
    ids.forEach((id, index) =>
      battle.createSquad({ id, side: id, at: { x: 10 + 12 * index, y: 10 }, size: 4 }),
    );
    battle.tick(1);
    const setOff = [];
    battle.transitions$.subscribe(({ id, event }) => event === "PATH_FOUND" && setOff.push(id));
    for (const squad of ids.slice(1)) battle.command({ squad }, across);
    battle.command({ squad: "s0" }, { type: "move", to: { x: 10, y: 17 } });
    battle.tick(1);
    expect(setOff).toContain("s0");
    expect(setOff.length).toBeLessThan(5);
    battle.tick(5);
    const copy = restoreBattle(battle.snapshot(), { terrain });
    for (const each of [battle, copy]) each.tick(90);
    expect(new Set(setOff).size).toBe(41);
    expect(copy.hash()).toBe(battle.hash());
  });
});
