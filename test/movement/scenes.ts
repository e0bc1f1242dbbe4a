// Scenes that the tests, the benchmark and the guide's pictures share.
import { createBattle, type Battle, type BattleEvent, type Vec } from "../../index.ts";
import { MotionMeter, type Motion } from "../../testkit/motion.ts";
import { drawn, turned } from "./ground.ts";

export type GateOptions = {
  /** Metres: of the gap, and through the wall. */
  width?: number;
  thickness?: number;
  degrees?: number;
  /** Squads that start before the wall, and beyond it. */
  squads?: number;
  opposing?: number;
  /** Squads in a row, and metres between squads. */
  abreast?: number;
  pitch?: number;
  squad?: object;
  config?: object;
};

export type Gate = {
  battle: Battle;
  /** Metres beyond the wall's near face. */
  depthOf(at: Vec): number;
  thickness: number;
};

/** Rows of allied squads, each ordered straight ahead, and a wall in their way that has one gate. */
export function gate(options: GateOptions = {}): Gate {
  const {
    width = 4,
    thickness = 3,
    degrees = 0,
    squads = 12,
    opposing = 0,
    abreast = 6,
    pitch = 12,
  } = options;
  const isWall = ({ x, y }: Vec): boolean =>
    y > 0 && y < thickness && (x < -Math.floor(width / 2) || x > width - Math.floor(width / 2));
  const half = 10 * Math.ceil(0.55 * pitch);
  const battle = createBattle({ terrain: drawn(isWall, { degrees, half }), ...options.config });
  const rows = Math.ceil(Math.max(squads, opposing) / abreast);
  for (const [way, count] of [
    [1, squads],
    [-1, opposing],
  ]) {
    for (let index = 0; index < count; index++) {
      const x = pitch * ((index % abreast) - (Math.min(count, abreast) - 1) / 2);
      const y = (way > 0 ? 0 : thickness) - way * (22 + pitch * Math.floor(index / abreast));
      const id = `${way > 0 ? "out" : "back"} ${index}`;
      const [at, facing] = [turned({ x, y }, degrees), turned({ x: 0, y: way }, degrees)];
      battle.createSquad({ id, side: "red", at, facing, size: 25, files: 5, ...options.squad });
      const to = turned({ x, y: y + way * (48 + pitch * (rows - 1)) }, degrees);
      battle.command({ squad: id }, { type: "move", to });
    }
  }
  return { battle, depthOf: (at) => turned(at, -degrees).y, thickness };
}

export type Passage = Motion & {
  /** The most squads that were partly through at once. */
  mixing: number;
  /** Seconds until all were through, and until all had arrived. Infinity if they never were. */
  through: number;
  arrived: number;
  /** The squads, in the order in which they got through. */
  order: string[];
};

/** Runs a scene at a gate until every order has ended. */
export function passGate({ battle, depthOf, thickness }: Gate, seconds: number): Passage {
  const { tickRate } = battle.settings;
  const meter = new MotionMeter();
  const moving = battle.squads().filter(({ order }) => order !== null);
  const ways = new Map(moving.map(({ id, centre }) => [id, depthOf(centre) < 0 ? 1 : -1]));
  const ends: BattleEvent[] = [];
  battle.on("squad.arrived", (event) => ends.push(event));
  battle.on("squad.blocked", (event) => ends.push(event));
  const result = { mixing: 0, through: Infinity, order: [] as string[] };
  while (ends.length < ways.size && battle.ticks < seconds * tickRate) {
    battle.tick();
    meter.sample(battle);
    const { x, y } = battle.bulk.peek();
    const [entered, left] = [new Set<string>(), new Set<string>()];
    battle.bulk.roster().squads.forEach((squad, row) => {
      const way = ways.get(squad ?? "");
      if (squad === null || way === undefined) return;
      const beyondMiddle = way * (depthOf({ x: x[row], y: y[row] }) - thickness / 2);
      if (beyondMiddle > -thickness / 2) entered.add(squad);
      if (beyondMiddle < thickness / 2) left.add(squad);
    });
    result.mixing = Math.max(result.mixing, [...entered].filter((squad) => left.has(squad)).length);
    for (const squad of entered)
      if (!left.has(squad) && !result.order.includes(squad)) result.order.push(squad);
    if (left.size === 0) result.through = Math.min(result.through, battle.ticks / tickRate);
  }
  const haveArrived = ends.filter(({ type }) => type === "squad.arrived").length === ways.size;
  return { ...meter.motion, ...result, arrived: haveArrived ? battle.ticks / tickRate : Infinity };
}
