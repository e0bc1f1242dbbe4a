import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { meshTerrain, tiledTerrain } from "../../hosts/maps/index.ts";
import { launchChromium, openPage } from "../web/chromium.ts";
import { base64, GIDS, tmx, tmxLayer } from "./files.ts";

test("a browser builds the same terrain as Node from a mesh and from a Tiled map", async () => {
  const mesh = { positions: [0, 0, 0, 0, 0, 9, 9, 2, 9, 9, 2, 0], indices: [0, 1, 2, 0, 2, 3] };
  const palisade = '<objectgroup><object x="5" y="40" width="30" height="2" rotation="-20"/></objectgroup>';
  const map = tmx(
    `<group name="walls">${tmxLayer('encoding="base64" compression="zlib"', base64(GIDS, "zlib"))}${palisade}</group>`,
  );
  const contents = `import { meshTerrain, tiledTerrain } from "./hosts/maps/index.ts";
    globalThis.ids = [meshTerrain(${JSON.stringify(mesh)}).id, tiledTerrain(${JSON.stringify(map)}).id];`;
  // For a browser, esbuild refuses any import from Node.
  const { outputFiles } = await build({ stdin: { contents, resolveDir: "." }, bundle: true, write: false });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser);
  await page.addScriptTag({ content: outputFiles[0].text });
  expect(problems).toEqual([]);
  expect(await page.evaluate("ids")).toEqual([meshTerrain(mesh).id, tiledTerrain(map).id]);
});
