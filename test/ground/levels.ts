import { createBattle, gridTerrain } from "../../index.ts";
import { apart } from "./scenes.ts";

/** Each level is tried as drawn, and turned by quarters and at other sizes of cell. */
export const VARIANTS = [
  { turns: 0, cellSize: 1 },
  { turns: 1, cellSize: 0.5 },
  { turns: 2, cellSize: 1 },
  { turns: 3, cellSize: 1, isHosts: true },
];

/** A battle on a level drawn in metres. `cellAt` gives a character, or true for a wall. `at` and `back` turn points. */
export function level(
  width,
  height,
  cellAt,
  { turns = 0, cellSize = 1, isHosts = false, speeds, ...config } = {},
) {
  const turn = ({ x, y }, count) => (count === 0 ? { x, y } : turn({ x: 0 - y, y: x }, count - 1));
  const at = (x, y) => turn({ x, y }, turns);
  const back = (point) => turn(point, (4 - turns) % 4);
  const boxOf = (left, top, right, bottom) => {
    const [a, b] = [at(left, top), at(right, bottom)];
    return {
      min: { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y) },
      max: { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y) },
    };
  };
  const { min, max } = boxOf(0, 0, width, height);
  const rows = Array.from({ length: (max.y - min.y) / cellSize }, (_, row) =>
    Array.from({ length: (max.x - min.x) / cellSize }, (_, column) => {
      const { x, y } = back({ x: min.x + (column + 0.5) * cellSize, y: min.y + (row + 0.5) * cellSize });
      const cell = cellAt(Math.floor(x), Math.floor(y));
      return cell === true ? "#" : cell || ".";
    }).join(""),
  );
  const grid = gridTerrain(rows, { cellSize, origin: min, speeds });
  const { isWalkable, clearance, bounds, speedAt } = grid;
  const terrain = isHosts
    ? { id: "own", isWalkable, clearance, bounds, speedAt, findPath: (a, b) => [a, b] }
    : grid;
  const battle = createBattle({ terrain, ...config });
  const events = [];
  battle.events$.subscribe((event) => events.push(event));
  const squad = (id, side, x, y, rest = {}) =>
    battle.createSquad({ id, side, at: at(x, y), facing: at(0, 1), size: 10, ...rest });
  const members = (id) =>
    battle
      .units()
      .filter((unit) => unit.squad === id)
      .map((unit) => back(unit.position));
  return {
    battle,
    terrain,
    at,
    back,
    boxOf,
    squad,
    members,
    centre: (id) => back(battle.squad(id).centre),
    gap: (a, b) => apart(battle.squad(a).centre, battle.squad(b).centre),
    heard: (type) => events.filter((event) => event.type === type),
    /** Seconds until something holds, looked at ten times a second; Infinity if it does not in time. */
    until(holds, most, meanwhile = () => {}) {
      for (let tenth = 0; tenth <= 10 * most; tenth++) {
        if (holds()) return tenth / 10;
        meanwhile(tenth);
        battle.tick(6);
      }
      return Infinity;
    },
  };
}
