// Two hosts run the same battle at the same time, so that the browser's own work disturbs both alike.
import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { launchChromium, openPage } from "../test/web/chromium.ts";
import type { Errand } from "./inspector-host.ts";
import type { Row } from "./row.ts";

async function ask<Answer>(host: ChildProcess, errand: Errand): Promise<Answer> {
  host.send(errand);
  return (await once(host, "message"))[0];
}

export async function rows(): Promise<Row[]> {
  const [watched, unwatched] = [0, 1].map(() => fork(new URL("inspector-host.ts", import.meta.url)));
  const browser = await launchChromium();
  const { page } = await openPage(browser);

  async function measure(pace: Errand): Promise<number[]> {
    await ask(unwatched, "prepare");
    await page.goto(await ask<string>(watched, "prepare and inspect"));
    await page.locator("#tree .squad").first().click();
    await page.locator('#chart [data-state="root.serving"]').waitFor();
    return Promise.all([watched, unwatched].map((host) => ask<number>(host, pace)));
  }

  /** The pair with the median ratio. */
  async function row(pace: Errand, times: number): Promise<Row> {
    const pairs: number[][] = [];
    while (pairs.length < times) pairs.push(await measure(pace));
    const [ours, theirs] = pairs.sort((a, b) => a[0] / a[1] - b[0] / b[1])[times >> 1];
    const work = `1,050 units with the inspector open, ${pace}: CPU time a tick`;
    return { work, beside: "The same without", ours, theirs, unit: "ms", target: { atMost: 1.25 } };
  }

  try {
    return [await row("flat out", 9), await row("in real time", 5)];
  } finally {
    for (const host of [watched, unwatched]) host.disconnect();
    await browser.close();
  }
}
