import { expect, test } from "vitest";
import { meshTerrain } from "../../hosts/maps/index.ts";
import { readRecording, record, Replay } from "../../hosts/recording/index.ts";
import { createBattle, gridTerrain } from "../../index.ts";

const at = (x, y) => ({ x, y });
const rows = Array(12).fill(".".repeat(20));
const grid = (heightOf, options?) =>
  gridTerrain(rows, {
    heights: Array.from({ length: 240 }, (_, cell) => heightOf(cell % 20, Math.floor(cell / 20))),
    ...options,
  });
const cliff = (x) => (x < 10 ? 0 : 3);

test("a cliff is a wall from both sides, and a squad goes round by the ramp", () => {
  expect([grid(cliff).findPath(at(2, 2), at(17, 2)), grid(cliff).findPath(at(17, 2), at(2, 2))]).toEqual([
    null,
    null,
  ]);
  const battle = createBattle({
    terrain: grid((x, y) => (y < 8 ? cliff(x) : Math.min(3, Math.max(0, (x - 7) / 2)))),
  });
  battle.createSquad({ id: "s", side: "a", size: 1, at: at(3, 2) });
  battle.command({ squad: "s" }, { type: "move", to: at(17, 2) });
  const heights = Array.from({ length: 300 }, () => (battle.tick(4), battle.units()[0].height));
  expect(heights.at(-1)).toBe(3);
  expect(Math.max(...heights.slice(1).map((height, step) => Math.abs(height - heights[step])))).toBeLessThan(
    0.5,
  );
});

test.each([
  [0.2, 0.5, undefined],
  [1, 1.3, undefined],
  [4, 5.2, undefined],
  [1, 0.3, 0.3],
])("cells of %d m may rise by %d m and no more", (cellSize, rise, step) => {
  const hasWall = (each) =>
    grid((x) => x * each, { cellSize, step })
      .toGrid()
      .rows.join("")
      .includes("#");
  expect([hasWall(rise), hasWall(rise + 0.01)]).toEqual([false, true]);
});

test("the height of a wall makes no cliff, and a wrong step is refused", () => {
  expect(gridTerrain([".#."], { heights: [0, -50, 9] }).toGrid().rows).toEqual([".#."]);
  expect(() => grid(cliff, { step: -1 })).toThrow(/step must be/);
});

test("a terrain with cliffs, or with none, is the same from its grid and in a recording", () => {
  const ramp = meshTerrain({ positions: [0, 0, 0, 0, 0, 9, 9, 9, 9, 9, 9, 0], indices: [0, 1, 2, 0, 2, 3] });
  for (const terrain of [grid(cliff), grid(cliff, { step: Infinity }), grid(cliff, { step: 3 }), ramp]) {
    const { rows, ...rest } = terrain.toGrid();
    const stored = JSON.parse(JSON.stringify({ ...rest, heights: [...rest.heights] }));
    const bytes = [];
    record(createBattle({ terrain }), { write: (piece) => bytes.push(...piece) })();
    const replayed = new Replay(readRecording(Uint8Array.from(bytes))).battle.terrain;
    expect([gridTerrain(rows, stored).id, replayed.id]).toEqual([terrain.id, terrain.id]);
  }
});
