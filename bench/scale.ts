import { createBattle } from "musterline";
import { crossing, crossingBlocks } from "./armies.ts";
import { meanTick } from "./crossing.ts";
import { best, timed, type Row } from "./row.ts";

const tenCrossings = (): ReturnType<typeof crossingBlocks> =>
  Array.from({ length: 10 }, (_, index) => crossingBlocks(10_000, { x: 600 * (index - 5), y: 0 })).flat();

function createSquads(count: number): number {
  const battle = createBattle();
  return timed(() => {
    for (let squad = 0; squad < count; squad++) {
      battle.createSquad({
        side: "red",
        at: { x: 20 * (squad % 64), y: 20 * Math.floor(squad / 64) },
        size: 25,
      });
    }
    battle.tick();
  });
}

function bytesHeld(): number {
  if (!globalThis.gc) throw new Error("Measuring memory needs node --expose-gc");
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** In the thick of the crossing, when the most is in use. */
function bytesPerUnit(): number {
  const before = bytesHeld();
  const battle = crossing(tenCrossings());
  battle.tick(600);
  const held = bytesHeld() - before;
  battle.stop();
  return held / 100_000;
}

export async function rows(): Promise<Row[]> {
  const marching = best(3, () => meanTick(crossing(crossingBlocks(10_000))));
  return [
    {
      work: "Ten crossings of 10,000 at once: mean tick",
      beside: "One of them alone",
      ours: best(3, () => meanTick(crossing(tenCrossings()))),
      theirs: marching,
      unit: "ms",
      target: { atMost: 15 },
    },
    {
      work: "10,000 units standing, but for one squad: mean tick",
      beside: "All of them on the march",
      ours: best(3, () => meanTick(crossing(crossingBlocks(10_000), 1))),
      theirs: marching,
      unit: "ms",
      target: { atLeast: 5 },
    },
    {
      work: "Creating 4,000 squads of 25",
      beside: "Creating 400",
      ours: best(2, () => createSquads(4000)),
      theirs: best(3, () => createSquads(400)),
      unit: "ms",
      target: { atMost: 15 },
    },
    {
      work: "Memory for each of 100,000 units",
      beside: "1 KB",
      ours: bytesPerUnit(),
      theirs: 1000,
      unit: "bytes",
      target: { atMost: 1 },
    },
  ];
}
