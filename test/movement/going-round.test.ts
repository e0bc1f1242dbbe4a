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
