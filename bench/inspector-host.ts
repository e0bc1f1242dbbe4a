// A host's process, which runs the crossing when it is told to and answers with the CPU time of a tick.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Battle } from "musterline";
import { inspect } from "musterline/inspect";
import { runInRealTime } from "musterline/node";
import { crossing, crossingBlocks, TICKS_TIMED } from "./armies.ts";

export type Errand = "prepare" | "prepare and inspect" | "flat out" | "in real time";

let battle: Battle | undefined;

async function flatOut(battle: Battle): Promise<void> {
  for (let done = 0; done < TICKS_TIMED; done += 10) {
    battle.tick(10);
    await setImmediate();
  }
}

async function inRealTime(battle: Battle): Promise<void> {
  const stop = runInRealTime(battle);
  await setTimeout(6000);
  stop();
}

async function run(errand: Errand): Promise<string | number> {
  if (!battle || errand.startsWith("prepare")) {
    battle?.stop();
    battle = crossing(crossingBlocks(1050));
    return errand === "prepare" ? "" : (await inspect(battle)).url;
  }
  const before = process.cpuUsage();
  await (errand === "flat out" ? flatOut : inRealTime)(battle);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / battle.ticks;
}

process.on("message", async (errand: Errand) => process.send?.(await run(errand)));
process.on("disconnect", () => battle?.stop());
