import type { Battle } from "musterline";
import { crossing, crossingBlocks, TICKS_TIMED } from "./armies.ts";
import { meanTick } from "./crossing.ts";
import { best, timed, type Row } from "./row.ts";

/** Milliseconds of a mean read and write in the crossing, with a mover that puts each unit where it should be. */
function meanExchange(battle: Battle): number {
  let spent = 0;
  for (let tick = 0; tick < TICKS_TIMED; tick++) {
    battle.tick();
    spent += timed(() => {
      const { intentX: x, intentY: y, version } = battle.bulk.read();
      const result = battle.bulk.write({ x, y, version });
      if (!result.ok) throw new Error(result.message);
    });
  }
  return spent / TICKS_TIMED;
}

export async function rows(): Promise<Row[]> {
  return [1000, 10_000].map((units) => {
    const blocks = crossingBlocks(units);
    return {
      work: `Reading every intent and writing every position, ${units.toLocaleString("en")} units`,
      beside: "A built-in tick",
      ours: best(3, () => meanExchange(crossing(blocks, blocks.length, { movement: "external" }))),
      theirs: best(3, () => meanTick(crossing(blocks))),
      unit: "ms",
      target: { atMost: 2 },
    };
  });
}
