// Draws the movement guide's pictures into docs/pictures/. Names on the command line choose some; the default is all.
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createBattle, type Battle, type BattleConfig, type Box, type Order } from "../../index.ts";
import { drawn } from "../../test/movement/ground.ts";
import { gate } from "../../test/movement/scenes.ts";
import { drawFrames, type Shot } from "./frames.ts";
import { writePngs } from "./png.ts";

const box = (left: number, top: number, right: number, bottom: number): Box => ({
  min: { x: left, y: top },
  max: { x: right, y: bottom },
});

type Squad = Parameters<Battle["createSquad"]>[0] & { id: string };

function start(config: BattleConfig, ...squads: [Squad, Order][]): Battle {
  const battle = createBattle(config);
  for (const [squad] of squads) battle.createSquad(squad);
  for (const [{ id }, order] of squads) battle.command({ squad: id }, order);
  return battle;
}

const move = (x: number, y: number): Order => ({ type: "move", to: { x, y } });
const EAST = { x: 1, y: 0 };

const SHOTS: Record<string, () => Shot> = {
  gate: () => ({ battle: gate().battle, view: box(-36, -40, 36, 32), seconds: [7, 18, 32] }),
  corner: () => ({
    battle: start({ terrain: drawn(({ x, y }) => x > 0 && y < 0) }, [
      { id: "line", side: "red", at: { x: -9, y: -26 }, size: 24, files: 8 },
      move(30, 9),
    ]),
    view: box(-18, -18, 18, 18),
    seconds: [5, 8, 11],
    trails: true,
  }),
  wood: () => ({
    battle: start(
      {
        terrain: drawn(
          ({ x, y }) =>
            Math.abs(y) < 18 && (y + 80) % 8 < 1 && (x + 80 + 4 * (Math.floor(y / 8) & 1)) % 8 < 1,
        ),
      },
      [{ id: "line", side: "red", at: { x: 1, y: -28 }, size: 36, files: 12 }, move(1, 32)],
    ),
    view: box(-20, -22, 22, 20),
    seconds: [4, 8, 12],
    trails: true,
  }),
  wheel() {
    const riders = {
      id: "riders",
      side: "red",
      troop: "cavalry",
      at: { x: -40, y: 0 },
      facing: EAST,
      size: 12,
      files: 4,
    };
    const battle = start({}, [riders, move(100, 0)]);
    const cues = { 5: () => battle.command({ squad: "riders" }, move(6, 60)) };
    return { battle, view: box(-16, -8, 20, 28), seconds: [5, 6.5, 9], trails: true, cues };
  },
  melee: () => ({
    battle: start(
      { combat: "builtin" },
      [{ id: "a", side: "red", at: { x: 0, y: -14 }, size: 60, files: 12 }, { type: "charge" }],
      [
        { id: "b", side: "blue", at: { x: 0, y: 14 }, facing: { x: 0, y: -1 }, size: 60, files: 12 },
        { type: "charge" },
      ],
    ),
    view: box(-13, -13, 13, 13),
    seconds: [2.5, 5, 12],
    bySide: true,
  }),
};

const folder = fileURLToPath(new URL("../../docs/pictures/", import.meta.url));
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHOTS);
if (!names.every((name) => Object.hasOwn(SHOTS, name))) {
  console.error(`Choose from: ${Object.keys(SHOTS).join(", ")}`);
  process.exit(2);
}
mkdirSync(folder, { recursive: true });
await writePngs(Object.fromEntries(names.map((name) => [`${folder}${name}.png`, drawFrames(SHOTS[name]())])));
