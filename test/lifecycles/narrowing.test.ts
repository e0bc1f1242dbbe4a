import { expect, it } from "vitest";
import { membersOf, ok, tickUntil } from "../battles.ts";
import { drawn } from "../movement/ground.ts";
import { at, company, move } from "../squads/company.ts";

/** A lane 7 m wide from y = -20, which is 3 m wide from y = 0 to its end at y = 6. */
const funnel = drawn(({ x, y }) => y > -20 && y < 6 && Math.abs(x) > (y < 0 ? 3.5 : 1.5), {
  half: 60,
  cellSize: 0.5,
});

/** A line of 12 abreast on its way through. `files` counts the slots that lie level with its foremost. */
function marching(terrain = funnel) {
  const run = company({ terrain, tickRate: 20 });
  const { battle } = run;
  run.squad("a", { size: 12, files: 12, at: at(0, -35) });
  run.command("a", move(0, 50));
  const ahead = () => membersOf(battle, "a").map(({ intent }) => intent.position.y);
  const front = () => Math.max(...ahead());
  return {
    ...run,
    files: () => ahead().filter((y) => y > front() - 0.3).length,
    reach: (y) => tickUntil(battle, () => front() > y, 60),
  };
}

it("a squad drops files for a lane, drops more as that narrows, and has them back before its goal", () => {
  const { files, reach } = marching();
  reach(-12);
  const inLane = files();
  expect(inLane).toBeLessThan(12);
  reach(3);
  expect(files()).toBeLessThan(inLane);
  reach(30);
  expect(files()).toBe(12);
});

it("a squad that is stopped in a lane narrows again when it goes on", () => {
  const { battle, command, files, reach } = marching();
  reach(-14);
  const inLane = files();
  command("a", { type: "stop" });
  battle.tick(5);
  ok(battle.command({ squad: "a" }, move(0, 50)));
  reach(-9);
  expect(files()).toBe(inLane);
});

it("a squad that has widened after a narrow gate drops files again for a wider one", () => {
  const isWall = ({ x, y }) =>
    (Math.abs(y + 20) < 3 && Math.abs(x) > 2) || (Math.abs(y - 25) < 3 && Math.abs(x) > 5);
  const { files, reach } = marching(drawn(isWall, { half: 60 }));
  const [first, between, second] = [-20, 10, 25].map((y) => (reach(y), files()));
  expect(between).toBe(12);
  expect(second).toBeLessThan(12);
  expect(second).toBeGreaterThan(first);
});
