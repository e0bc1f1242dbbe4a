import { fork } from "node:child_process";
import { once } from "node:events";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Battle } from "musterline";
import { inspect } from "musterline/inspect";
import { runInRealTime } from "musterline/node";
import { crossing, crossingBlocks, TICKS_TIMED } from "./armies.ts";
import type { Row } from "./row.ts";

type Run = (battle: Battle) => Promise<number>;

/** Milliseconds of this process's CPU time for each tick. The browser's own work is not the battle's. */
async function cpuPerTick(battle: Battle, run: () => Promise<void>): Promise<number> {
  const [ticks, before] = [battle.ticks, process.cpuUsage()];
  await run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / (battle.ticks - ticks);
}

const flatOut: Run = (battle) =>
  cpuPerTick(battle, async () => {
    for (let done = 0; done < TICKS_TIMED; done += 10) {
      battle.tick(10);
      await setImmediate();
    }
  });

const inRealTime: Run = (battle) =>
  cpuPerTick(battle, async () => {
    const stop = runInRealTime(battle);
    await setTimeout(4000);
    stop();
  });

export async function rows(): Promise<Row[]> {
  const browser = fork(new URL("inspector-page.ts", import.meta.url));
  await once(browser, "message");
  const visit = (url: string): Promise<unknown> => (browser.send(url), once(browser, "message"));

  async function measure(run: Run, isInspected: boolean): Promise<number> {
    const battle = crossing(crossingBlocks(1050));
    if (isInspected) await visit((await inspect(battle)).url);
    const cost = await run(battle);
    await visit("about:blank");
    battle.stop();
    return cost;
  }

  async function row(pace: string, run: Run, times: number): Promise<Row> {
    let [ours, theirs] = [Infinity, Infinity];
    for (let time = 0; time < times; time++) {
      theirs = Math.min(theirs, await measure(run, false));
      ours = Math.min(ours, await measure(run, true));
    }
    const work = `1,050 units with the inspector open, ${pace}: CPU time a tick`;
    return { work, beside: "The same without", ours, theirs, unit: "ms", target: { atMost: 1.25 } };
  }

  try {
    return [await row("flat out", flatOut, 6), await row("in real time", inRealTime, 3)];
  } finally {
    browser.disconnect();
  }
}
