// Unusual battles, each at a size and at ten times that, to show work that grows faster than its job.
import { createBattle, gridTerrain, restoreBattle, type Battle, type Order } from "musterline";
import { crossing, crossingBlocks } from "./armies.ts";
import { timed, type Row } from "./row.ts";

/** Sets a battle up, untimed, and returns what is to be done before each of its ticks. */
type Work = (size: number) => { battle: Battle; before?: (tick: number) => void };

const TICKS = 240;

const orderAll = (battle: Battle, order: (centre: { x: number; y: number }) => Order): (() => void) => {
  const squads = battle.squads();
  return () => squads.forEach(({ id, centre }) => battle.command({ squad: id }, order(centre)));
};
const once = (run: () => void) => (tick: number) => tick === 0 && run();

function pairs(count: number): Battle {
  const battle = createBattle();
  const abreast = Math.ceil(Math.sqrt(count));
  for (let squad = 0; squad < count; squad++) {
    const side = squad < count / 2 ? "red" : "blue";
    battle.createSquad({
      side,
      at: { x: 6 * (squad % abreast), y: 6 * Math.floor(squad / abreast) + (side === "red" ? 0 : 40) },
      size: 2,
    });
  }
  return battle;
}

const marching =
  (each: (battle: Battle, tick: number) => unknown): Work =>
  (units) => {
    const battle = crossing(crossingBlocks(units));
    return { battle, before: (tick) => each(battle, tick) };
  };

const WORKS: [name: string, size: number, work: Work][] = [
  [
    "members of one squad, turning",
    100,
    (size) => {
      const battle = createBattle();
      battle.createSquad({ side: "red", at: { x: 0, y: 0 }, size });
      return { battle, before: once(orderAll(battle, () => ({ type: "move", to: { x: 200, y: 50 } }))) };
    },
  ],
  [
    "squads of 2, all turning",
    500,
    (size) => {
      const battle = pairs(size);
      return {
        battle,
        before: once(orderAll(battle, ({ x, y }) => ({ type: "move", to: { x: x + 50, y } }))),
      };
    },
  ],
  [
    "squads of 2, sent to one spot",
    500,
    (size) => {
      const battle = pairs(size);
      return { battle, before: once(orderAll(battle, () => ({ type: "move", to: { x: 0, y: -100 } }))) };
    },
  ],
  [
    "squads of 2, all charging",
    500,
    (size) => {
      const battle = pairs(size);
      return { battle, before: once(orderAll(battle, () => ({ type: "charge" }))) };
    },
  ],
  [
    "units on one spot",
    1000,
    (size) => {
      const battle = createBattle();
      const members = Array.from({ length: 100 }, () => ({ at: { x: 0, y: 0 } }));
      for (let squad = 0; squad < size / 100; squad++)
        battle.createSquad({ side: "red", at: { x: 40 * (squad % 10), y: 4 * squad }, members });
      return { battle };
    },
  ],
  [
    "units spread over 20 km",
    1000,
    (size) => {
      const battle = createBattle();
      const far = (seed: number): number => ((seed * 7919) % 19_000) - 9500;
      for (let squad = 0; squad < size / 25; squad++) {
        const members = Array.from({ length: 25 }, (_, index) => ({
          at: { x: far(squad * 25 + index), y: far(squad * 131 + index * 17) },
        }));
        battle.createSquad({ side: "red", at: { x: far(squad), y: far(squad * 3) }, members });
      }
      return { battle };
    },
  ],
  [
    "squads crossing a maze",
    10,
    (size) => {
      const isWall = (x: number, y: number): boolean =>
        y % 16 === 15 && (x + 37 * Math.floor(y / 16)) % 128 > 3;
      const rows = Array.from({ length: 512 }, (_, y) =>
        Array.from({ length: 512 }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
      );
      const battle = createBattle({ terrain: gridTerrain(rows) });
      for (let squad = 0; squad < size; squad++)
        battle.createSquad({
          side: "red",
          at: { x: 20 + 18 * (squad % 25), y: 7 + 16 * Math.floor(squad / 25) },
          size: 25,
        });
      return {
        battle,
        before: once(orderAll(battle, ({ x, y }) => ({ type: "move", to: { x, y: y + 96 } }))),
      };
    },
  ],
  [
    "units, with a death on every tick",
    1000,
    marching((battle, tick) => battle.kill(`unit-${1 + 4 * tick}`)),
  ],
  ["units, with units() on every tick", 1000, marching((battle) => battle.units())],
  ["units, with squads() on every tick", 1000, marching((battle) => battle.squads())],
  ["units, with hash() on every tick", 1000, marching((battle) => battle.hash())],
  ["units, with snapshot() on every tick", 1000, marching((battle) => battle.snapshot())],
  [
    "units, restored once a second",
    1000,
    marching((battle, tick) => tick % 60 === 0 && restoreBattle(battle.snapshot())),
  ],
  [
    "battles of 1,000 in one process",
    20,
    (size) => {
      const [battle, ...others] = Array.from({ length: size }, () => crossing(crossingBlocks(1000)));
      return { battle, before: () => others.forEach((other) => other.tick()) };
    },
  ],
];

function measure(work: Work, size: number): { mean: number; worst: number } {
  const { battle, before } = work(size);
  const ticks = Array.from({ length: TICKS }, (_, tick) =>
    timed(() => {
      before?.(tick);
      battle.tick();
    }),
  );
  return { mean: ticks.reduce((sum, tick) => sum + tick) / TICKS, worst: Math.max(...ticks) };
}

export async function rows(): Promise<Row[]> {
  return WORKS.map(([name, size, work]) => {
    const [large, small] = [10 * size, size].map((count) => ({
      count: count.toLocaleString("en"),
      ...measure(work, count),
    }));
    return {
      work: `${large.count} ${name}: mean tick (worst ${large.worst.toFixed(1)} ms)`,
      beside: `${small.count} (worst ${small.worst.toFixed(1)} ms)`,
      ours: large.mean,
      theirs: small.mean,
      unit: "ms",
    };
  });
}
