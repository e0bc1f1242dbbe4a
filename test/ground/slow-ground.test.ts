import { describe, expect, test } from "vitest";
import { FULL_SPEED, groundPicture, groundSpeeds } from "../../formats/ground-picture.ts";
import { createBattle, gridTerrain, restoreBattle } from "../../index.ts";
import { recorded, replayed } from "../recordings/recorded.ts";
import { level, VARIANTS } from "./levels.ts";
import { along, draw } from "./scenes.ts";

const speeds = { "~": 0.3, "=": 1.5 };

function march(cellAt, variant) {
  const scene = level(80, 80, cellAt, { ...variant, speeds });
  scene.squad("us", "red", 40, 10, { files: 4 });
  scene.battle.command({ squad: "us" }, { type: "move", to: scene.at(40, 70) });
  const crossed = new Set();
  const look = () =>
    scene.members("us").forEach(({ x, y }) => crossed.add(cellAt(Math.floor(x), Math.floor(y))));
  return { seconds: scene.until(() => scene.heard("squad.arrived").length > 0, 90, look), crossed };
}

describe.each(VARIANTS)("turned $turns times, with cells of $cellSize m", (variant) => {
  const plain = () => march(() => ".", variant).seconds;

  test("a squad goes round a pool with dry feet", () => {
    const { seconds, crossed } = march((x, y) => (Math.hypot(x - 40, y - 40) < 10 ? "~" : "."), variant);
    expect([...crossed]).toEqual(["."]);
    expect(seconds).toBeLessThan(1.25 * plain());
  });

  test("it wades a stream that would take longer to go round", () => {
    const { seconds, crossed } = march((x, y) => (y >= 40 && y < 42 && x > 3 ? "~" : "."), variant);
    expect(crossed).toContain("~");
    expect(seconds).toBeGreaterThan(plain() + 1);
    expect(seconds).toBeLessThan(plain() + 7);
  });

  test("it goes out of its way for a road", () => {
    const { seconds, crossed } = march((x) => (x >= 44 && x < 54 ? "=" : "."), variant);
    expect(crossed).toContain("=");
    expect(seconds).toBeLessThan(0.92 * plain());
  });
});

test.each(["builtin", "external"])(
  "with %s movement, intents ask for the ground's share of speed",
  (movement) => {
    const [mud, plain, road] = ["~", ".", "="].map((cell) => {
      const { battle, squad } = level(40, 90, () => cell, { speeds, movement });
      squad("us", "red", 20, 5, { size: 1 });
      battle.command({ squad: "us" }, { type: "move", to: { x: 20, y: 85 } });
      for (let tick = 0; tick < 240; tick++) {
        battle.tick(1);
        const [{ id, intent }] = battle.units();
        if (movement === "external") battle.setPosition(id, intent.position);
      }
      return battle.units()[0].intent.speed;
    });
    expect(mud / plain).toBeCloseTo(0.3, 2);
    expect(road / plain).toBeCloseTo(1.5, 2);
  },
);

test("a battle that is restored in a marsh goes on alike", () => {
  const { battle, terrain, squad } = level(40, 40, (x, y) => "~.="[(x + 2 * y) % 3], { speeds });
  squad("us", "red", 20, 5);
  battle.command({ squad: "us" }, { type: "move", to: { x: 25, y: 35 } });
  battle.tick(200);
  const copy = restoreBattle(battle.snapshot(), { terrain });
  for (const each of [battle, copy]) each.tick(400);
  expect(copy.hash()).toBe(battle.hash());
});

test("a grid's own findPath takes the quickest way, and toGrid makes the grid again", () => {
  const rows = draw(30, 30, () => false).map((row, y) =>
    y > 10 && y < 20 ? "≈".repeat(20) + row.slice(20) : row,
  );
  const terrain = gridTerrain(rows, { speeds: { "≈": 0.1 } });
  expect([terrain.speedAt({ x: 5, y: 15 }), terrain.speedAt({ x: 25, y: 15 })]).toEqual([0.1, 1]);
  const wet = along(terrain.findPath({ x: 5, y: 5 }, { x: 5, y: 25 })).filter(
    (at) => terrain.speedAt(at) < 1,
  );
  expect(wet.length * 0.05).toBeLessThan(0.5);
  const { rows: again, ...options } = terrain.toGrid();
  expect(gridTerrain(again, options).id).toBe(terrain.id);
  expect(gridTerrain(rows, { speeds: { "≈": 0.2 } }).id).not.toBe(terrain.id);
  expect(gridTerrain(rows, { speeds: {} }).id).toBe(gridTerrain(rows).id);
});

test.each([
  [{ "~": 0 }, /speeds\["~"\] must be a share of speed from 0.05 to 4/],
  [{ "~": "0.5" }, /must be a share of speed/],
  [{ mud: 0.5 }, /key "mud": use one character/],
  [{ "#": 0.5 }, /other than "#"/],
  [new Map([["~", 0.5]]), /a number for each character/],
])("speeds of %j are refused", (wrong, message) => {
  expect(() => gridTerrain([".~"], { speeds: wrong })).toThrow(message);
});

test("a host's speedAt that talks nonsense counts as full speed, and is logged once", () => {
  const terrain = { id: "odd", isWalkable: () => true, findPath: (a, b) => [a, b], speedAt: () => NaN };
  const battle = createBattle({ terrain });
  const heard = [];
  battle.events$.subscribe((event) => heard.push(event.level === "error" ? event.message : event.type));
  battle.createSquad({ id: "us", side: "red", at: { x: 0, y: 0 }, size: 4 });
  battle.command({ squad: "us" }, { type: "move", to: { x: 0, y: 10 } });
  battle.tick(420);
  expect(heard.filter((line) => /speedAt must give/.test(line))).toHaveLength(1);
  expect(heard).toContain("squad.arrived");
});

test("a recording holds its slow ground, and replays with no terrain given", () => {
  const { battle, squad, at } = level(40, 40, (x, y) => (y > 10 && y < 14 ? "≈" : "."), {
    speeds: { "≈": 0.5 },
  });
  const { finish } = recorded(battle);
  squad("us", "red", 20, 5);
  battle.addObstacle({ points: [at(15, 20), at(25, 22), at(20, 25)] });
  battle.command({ squad: "us" }, { type: "move", to: at(20, 35) });
  battle.tick(400);
  const again = replayed(finish()).battle;
  expect(again.terrain.speedAt(at(5, 12))).toBe(0.5);
  expect(again.hash()).toBe(battle.hash());
});

test("the picture of the ground that the pages draw has each cell's speed", () => {
  const terrain = gridTerrain([".~=#"], { speeds });
  const picture = groundPicture(terrain, terrain.bounds);
  const shown = groundSpeeds(picture);
  expect([0, 1, 2].map((cell) => shown[cell / picture.cellSize] / FULL_SPEED)).toEqual([1, 0.3, 1.5]);
  expect(groundSpeeds(groundPicture(gridTerrain([".#"]), terrain.bounds))).toBeUndefined();
});
