import { launchChromium } from "../../test/web/chromium.ts";

/** Renders pictures, each an SVG by the path of its PNG. It needs Chromium, as the tests do. */
export async function writePngs(pictures: Record<string, string>): Promise<void> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    for (const [path, svg] of Object.entries(pictures)) {
      await page.setContent(svg);
      await page.locator("body > svg").screenshot({ path });
    }
  } finally {
    await browser.close();
  }
}
