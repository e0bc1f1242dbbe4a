// Opens each address that it is sent and selects a squad. It is a process of its own, since Playwright works for
// every message that a page gets, and that work is not the battle's.
import { launchChromium, openPage } from "../test/web/chromium.ts";

const browser = await launchChromium();
const { page } = await openPage(browser);
process.on("message", async (url: string) => {
  await page.goto(url);
  if (url.startsWith("http")) {
    await page.locator("#tree .squad").first().click();
    await page.locator('#chart [data-state="root.serving"]').waitFor();
  }
  process.send?.("open");
});
process.on("disconnect", () => browser.close());
process.send?.("ready");
