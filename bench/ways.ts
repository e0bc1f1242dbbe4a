// The worst that one player's order or preview can cause on a large map, and what the map's labels cost.
import { createBattle, gridTerrain, type Battle, type Terrain, type Vec } from "musterline";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { detourTick } from "./detour.ts";
import { timed, type Row } from "./row.ts";

/** Orders and previews in one run, each between new places, and the ticks that are timed after each order. */
const TRIES = 10;
const TICKS = 60;
const RUNS = 5;

const generator = xoroshiro128plus(1);
generator.jump();
const random = (): number => uniformFloat64(generator);

const rowsOf = (side: number, isWall: (x: number, y: number) => boolean): string[] =>
  Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
  );

/** One cell in twenty is a tree, and a river that cannot be crossed runs through the middle. */
const wood = (side: number): string[] =>
  rowsOf(side, (_, y) => Math.abs(y - side / 2) < 4 || random() < 0.05);

/** Lanes 4 m wide, with one way between any two places. */
function maze(side: number): string[] {
  const rooms = Math.floor(side / 5);
  const isOpen = new Uint8Array(side * side);
  const isSeen = new Uint8Array(rooms * rooms).fill(1, 0, 1);
  for (const trail = [0]; trail.length > 0;) {
    const room = trail[trail.length - 1];
    const beside = [
      room % rooms > 0 ? room - 1 : -1,
      (room + 1) % rooms > 0 ? room + 1 : -1,
      room - rooms,
      room + rooms,
    ];
    const unseen = beside.filter((other) => isSeen[other] === 0);
    if (unseen.length === 0) {
      trail.pop();
      continue;
    }
    const next = unseen[Math.floor(random() * unseen.length)];
    isSeen[next] = 1;
    trail.push(next);
    const [first, last] = [Math.min(room, next), Math.max(room, next)];
    for (let y = 5 * Math.floor(first / rooms); y < 5 * Math.floor(last / rooms) + 4; y++)
      isOpen.fill(1, y * side + 5 * (first % rooms), y * side + 5 * (last % rooms) + 4);
  }
  return rowsOf(side, (x, y) => !isOpen[y * side + x]);
}

/** Milliseconds of the slowest call or tick, and the most ticks that a squad stood before it set off. */
function worstOf(battle: Battle, side: number): { worst: number; waited: number } {
  const place = (down: number): Vec => ({
    x: side * (0.05 + 0.9 * random()),
    y: side * (down + 0.2 * random()),
  });
  const times: number[] = [];
  let waited = 0;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const squad of ["looks", "goes"])
      battle.createSquad({ id: squad, side: "red", at: place(0.05), size: 25 });
    battle.tick();
    times.push(timed(() => battle.preview({ squad: "looks" }, { type: "move", to: place(0.75) })));
    times.push(timed(() => battle.command({ squad: "goes" }, { type: "move", to: place(0.75) })));
    for (let tick = 1; tick <= TICKS || battle.squad("goes")?.path.length === 0; tick++) {
      if (battle.squad("goes")?.path.length === 0) waited = Math.max(waited, tick);
      times.push(timed(() => battle.tick()));
    }
    for (const squad of ["looks", "goes"]) battle.disband(squad);
  }
  return { worst: Math.max(...times), waited };
}

export async function rows(): Promise<Row[]> {
  const theirs = detourTick(1000);
  const beside = "The Detour crowd's mean tick at 1,000";
  return [1024, 2048].flatMap((side) =>
    Object.entries({ "wood cut by a river": wood, maze }).flatMap(([name, draw]): Row[] => {
      const terrain: Terrain = gridTerrain(draw(side));
      const map = `a ${name}, ${side.toLocaleString("en")}²`;
      const labelling = timed(() => createBattle({ terrain }));
      const runs = Array.from({ length: RUNS }, () => worstOf(createBattle({ terrain }), side));
      const waited = Math.max(...runs.map((run) => run.waited));
      return [
        {
          work: `Orders and previews across ${map}: worst call or tick (a squad sets off by tick ${waited})`,
          beside,
          ours: runs.map(({ worst }) => worst).sort((a, b) => a - b)[RUNS >> 1],
          theirs,
          unit: "ms",
          target: { atMost: 25 },
        },
        { work: `The first createBattle on ${map}`, beside, ours: labelling, theirs, unit: "ms" },
      ];
    }),
  );
}
