import { expect, it } from "vitest";
import { launchChromium, openPage } from "../web/chromium.ts";
import { goldenHashes, hashingScript, plainScenarios } from "./bundled.ts";
import { hashesOf } from "./hashes.ts";

const ADVICE = "If the change is meant, raise SIMULATION_VERSION and run test/golden/rewrite.ts";

it("ends every bundled scenario on its golden hash in Node", async () => {
  expect(hashesOf(await plainScenarios()), ADVICE).toEqual(goldenHashes());
});

it("ends on the same hashes in Chromium, bundled with nothing from Node", async ({ onTestFinished }) => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser);
  expect(JSON.parse(await page.evaluate(await hashingScript())), ADVICE).toEqual(goldenHashes());
  expect(problems).toEqual([]);
});
