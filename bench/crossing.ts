import type { Battle, Vec } from "musterline";
import { crossing, crossingBlocks, TICKS_TIMED } from "./armies.ts";
import { detourTick } from "./detour.ts";
import { best, timed, type Row } from "./row.ts";

/** Milliseconds of a mean tick, called one at a time as a server would. */
export const meanTick = (battle: Battle, ticks = TICKS_TIMED): number =>
  timed(() => {
    for (let tick = 0; tick < ticks; tick++) battle.tick();
  }) / ticks;

/** The least distance between two points, where that is under a metre. */
function leastGap(points: Vec[]): number {
  const cells = new Map<number, Vec[]>();
  let least = 1;
  for (const point of points) {
    const cell = Math.floor(point.x) * 4096 + Math.floor(point.y);
    for (const near of [-4097, -4096, -4095, -1, 0, 1, 4095, 4096, 4097]) {
      for (const other of cells.get(cell + near) ?? [])
        least = Math.min(least, Math.hypot(other.x - point.x, other.y - point.y));
    }
    if (!cells.get(cell)?.push(point)) cells.set(cell, [point]);
  }
  return least;
}

/** Runs the crossing untimed, and says what is wrong with it, if anything. */
function faultOf(units: number): string | undefined {
  const battle = crossing(crossingBlocks(units));
  let arrived = 0;
  battle.on("squad.arrived", () => arrived++);
  for (let tick = 0; tick < 3600; tick++) {
    battle.tick();
    if (arrived < units / 25 && leastGap(battle.units().map((unit) => unit.position)) < 0.3)
      return `two came within 0.3 m at tick ${tick}`;
  }
  const end = battle.units();
  if (arrived < units / 25) return `only ${arrived} squads arrived`;
  if (
    end.some(
      ({ position: { x, y }, intent }) =>
        !intent || Math.hypot(intent.position.x - x, intent.position.y - y) > 0.5,
    )
  ) {
    return "a unit is off its slot";
  }
  if (leastGap(end.map((unit) => unit.position)) < 2 * 0.38 - 0.1) return "two units overlap at the end";
}

export async function rows(): Promise<Row[]> {
  return [1000, 2000, 10_000].map((units) => ({
    work: `The crossing, ${units.toLocaleString("en")} units: mean tick`,
    beside: "The Detour crowd",
    ours: best(3, () => meanTick(crossing(crossingBlocks(units)))),
    theirs: best(units > 2000 ? 1 : 3, () => detourTick(units)),
    unit: "ms",
    target: { atLeast: 15 },
    fault: faultOf(units),
  }));
}
