import { expect, it } from "vitest";
import { expectRestores, gap, membersOf, tickUntil } from "../battles.ts";
import { at, company, move } from "../squads/company.ts";
import { drawn, turned } from "./ground.ts";

const furthestFromSlot = (battle, squad) =>
  Math.max(...membersOf(battle, squad).map(({ position, intent }) => gap(position, intent.position)));

function pastEnemies({ size, enemies, degrees = 0, troop = "infantry", ...config }) {
  const run = company({ tickRate: 20, ...config });
  const facing = turned(at(0, 1), degrees);
  run.squad("a", { size, troop, facing });
  run.squad("e", { side: "red", size: enemies, at: turned(at(0, 20), degrees), facing });
  run.command("a", { type: "move", to: turned(at(0, 45), degrees) });
  return run;
}

it.each([
  { size: 1, enemies: 3 },
  { size: 24, enemies: 3, tickRate: 60 },
  { size: 24, enemies: 5, degrees: 30 },
  { size: 6, enemies: 4, troop: "cavalry", degrees: 100 },
  { size: 12, enemies: 3, terrain: drawn(({ x }) => x < -2 || x > 8, { half: 60 }) },
])("$size go round $enemies enemies who stand in their way, and all arrive", (scene) => {
  const { battle, of } = pastEnemies(scene);
  const stood = membersOf(battle, "e").map(({ position }) => position);
  tickUntil(battle, () => of("order.ended").length > 0, 40);
  expect(of("squad.arrived")).toHaveLength(1);
  expect(furthestFromSlot(battle, "a")).toBeLessThan(0.5);
  expect(membersOf(battle, "e").map(({ position }) => position)).toEqual(stood);
});

it("a battle that is saved while one goes round enemies goes on the same", () => {
  const { battle } = pastEnemies({ size: 5, enemies: 3 });
  tickUntil(battle, () => membersOf(battle, "a").some(({ intent }) => intent.via), 20);
  expectRestores(battle, 200);
});

it.each([
  [2, 3, -9, 60],
  [3, 4, 6, 30],
  [4, 6, -9, 20],
])("nobody is left behind in an ally's shield wall, in a gate of %i m", (width, files, x, tickRate) => {
  const terrain = drawn((cell) => cell.y > 0 && cell.y < 3 && (cell.x < 0 || cell.x > width), { half: 40 });
  const { battle, squad, command, of } = company({ terrain, tickRate });
  squad("wall", { size: 24, files, shape: "shieldWall", at: at(width / 2, 1.5) });
  squad("a", { size: 25, at: at(x, -19) });
  command("a", move(2, 26));
  tickUntil(battle, () => of("order.ended").length > 0 && furthestFromSlot(battle, "a") < 0.5, 80);
  expect(membersOf(battle, "a").filter(({ position }) => position.y < 20)).toEqual([]);
});

it("one who has given up goes on when a way opens beside those who bar it", () => {
  const { battle, squad } = company({ tickRate: 20, terrain: drawn(({ x }) => x < 0 || x > 3) });
  squad("a", { at: at(1.5, 12), files: 1, members: [{ id: "late" }, {}, {}] });
  for (const x of [0.5, 1.5, 2.5]) squad(`at ${x}`, { side: "red", size: 1, at: at(x, 0) });
  battle.setPosition("late", at(0.5, -2));
  battle.tick(12 * 20);
  const { position, intent } = battle.unit("late");
  expect([position.y < 0, intent.speed]).toEqual([true, 0]);
  battle.disband(position.x < 1.5 ? "at 2.5" : "at 0.5");
  tickUntil(battle, () => battle.unit("late").position.y > 8, 20);
});
