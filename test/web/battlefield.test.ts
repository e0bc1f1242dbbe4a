import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { build, preview } from "vite";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { groundCells, groundPicture, WALL } from "../../formats/ground-picture.ts";
import { launchChromium, openPage } from "./chromium.ts";

const box = (x0, y0, x1, y1) => ({ min: { x: x0, y: y0 }, max: { x: x1, y: y1 } });
const terrain = (parts) => ({ id: "test", isWalkable: () => true, findPath: () => null, ...parts });
const near = (x, y) => ({ x: expect.closeTo(x, 0), y: expect.closeTo(y, 0) });
const FIELD = box(-20, -10, 20, 10);

describe("a ground picture", () => {
  test("is null for a flat, open plain", () => {
    expect(groundPicture(undefined, FIELD)).toBeNull();
    expect(groundPicture(terrain({}), FIELD)).toBeNull();
  });

  test("covers any bounds, and keeps each wall through JSON", () => {
    const corner = fc.integer({ min: -9000, max: 0 });
    const side = fc.integer({ min: 0, max: 9000 });
    const isWalkable = ({ x, y }) => Math.floor(x / 3 + y / 7) % 2 === 0;
    const property = fc.property(corner, corner, side, side, (x, y, width, height) => {
      const bounds = box(x, y, x + width, y + height);
      const picture = JSON.parse(JSON.stringify(groundPicture(terrain({ bounds, isWalkable }), FIELD)));
      const { origin, cellSize, columns, rows } = picture;
      expect(origin.x <= x && origin.x + columns * cellSize >= x + width).toBe(true);
      expect(origin.y <= y && origin.y + rows * cellSize >= y + height).toBe(true);
      const centre = (cell) => ({
        x: origin.x + ((cell % columns) + 0.5) * cellSize,
        y: origin.y + (Math.floor(cell / columns) + 0.5) * cellSize,
      });
      const cells = groundCells(picture);
      expect(cells.length).toBe(columns * rows);
      expect(cells.every((level, cell) => (level !== WALL) === isWalkable(centre(cell)))).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test("keeps heights from the lowest to the highest", () => {
    const picture = groundPicture(terrain({ heightAt: ({ x }) => x / 2 }), FIELD);
    const cells = groundCells(picture);
    expect(picture.relief).toBeCloseTo(20, 0);
    expect([cells[0], cells[picture.columns - 1]]).toEqual([1, 255]);
  });

  test("stays under 400 kB for the largest and roughest ground", () => {
    const heightAt = ({ x, y }) => (Math.sin(x * 12.9 + y * y) * 43758) % 1;
    const picture = groundPicture(terrain({ heightAt }), box(-8192, -8192, 8192, 8192));
    expect(JSON.stringify(picture).length).toBeLessThan(400_000);
  });

  test("refuses a box that is endless or inside out", () => {
    expect(() => groundPicture(terrain({}), box(0, 0, Infinity, 1))).toThrow(/finite box/);
    expect(() => groundPicture(terrain({}), box(5, 0, 1, 1))).toThrow(/min no greater than max/);
  });
});

describe("the battlefield, under a strict Content-Security-Policy", () => {
  let root, server, browser, page, problems;

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "battlefield-"));
    const entry = fileURLToPath(new URL("../../web/battlefield/index.ts", import.meta.url));
    writeFileSync(
      join(root, "index.html"),
      `<!doctype html><link rel="icon" href="data:,"><script type="module">
        import * as api from ${JSON.stringify(entry)};
        window.api = api;
      </script>`,
    );
    const headers = { "Content-Security-Policy": "default-src 'self'; img-src data:" };
    const config = { root, configFile: false, logLevel: "error" };
    await build(config);
    server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0, headers } });
    browser = await launchChromium();
  });

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(root, { recursive: true });
  });

  beforeEach(async () => {
    ({ page, problems } = await openPage(browser, { viewport: { width: 800, height: 400 } }));
    await page.goto(server.resolvedUrls.local[0]);
    await page.evaluate(async (field) => {
      Object.assign(document.body.style, { margin: 0, height: "100vh" });
      window.heard = [];
      const hear = (gesture) => window.heard.push(gesture);
      const options = { dragButton: "right", onDrag: hear, onClick: hear };
      window.view = await window.api.createBattlefield(document.body, options);
      window.view.fit(field);
    }, FIELD);
  });

  afterEach(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });

  const settle = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const show = (parts) => page.evaluate((parts) => window.view.show(parts), parts).then(settle);
  const toScreen = (x, y) => page.evaluate((at) => window.view.toScreen(at), { x, y });
  const heard = () => page.evaluate(() => window.heard);
  const frame = (points, marks = 0) => ({
    count: points.length,
    position: points.flat(),
    facing: points.flatMap(() => [0, 1]),
    radius: points.map(() => 0.5),
    colour: points.map((_, unit) => 1 + (unit % 2)),
    marks: points.map(() => marks),
  });

  async function moveTo(x, y) {
    const screen = await toScreen(x, y);
    await page.mouse.move(screen.x, screen.y, { steps: 2 });
  }

  /** The brightest of the few pixels on the screen at a point of the ground. */
  async function colourAt(x, y) {
    const screen = await toScreen(x, y);
    const png = await page.screenshot({ clip: { x: screen.x - 2, y: screen.y - 2, width: 4, height: 4 } });
    return page.evaluate(
      async (bytes) => {
        const pen = new OffscreenCanvas(4, 4).getContext("2d");
        pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        const { data } = pen.getImageData(0, 0, 4, 4);
        const [red, green, blue] = [0, 1, 2].map((channel) =>
          Math.max(...data.filter((_, at) => at % 4 === channel)),
        );
        return { red, blue, light: red + green + blue };
      },
      [...png],
    );
  }

  test("draws each unit in its side's colour, with y growing downward, and forgets those that go", async () => {
    await show({
      units: frame([
        [-5, -5],
        [5, 5],
      ]),
    });
    expect((await toScreen(5, 5)).y).toBeGreaterThan(200);
    expect((await colourAt(-5, -5)).blue).toBeGreaterThan(220);
    expect((await colourAt(5, 5)).red).toBeGreaterThan(220);
    await show({ units: frame([[-5, -5]]) });
    expect((await colourAt(5, 5)).red).toBeLessThan(60);
  });

  test("draws the last of 10,000 units after a smaller frame", async () => {
    await show({ units: frame([[0, 0]]) });
    await show({ units: frame([...Array.from({ length: 9999 }, (_, unit) => [unit, -8]), [5, 5]]) });
    expect((await colourAt(5, 5)).red).toBeGreaterThan(220);
  });

  const [from, to] = [
    { x: -5, y: 3 },
    { x: 5, y: 3 },
  ];
  test.each([
    ["an obstacle", { obstacles: [box(3, 1, 7, 5)] }],
    ["a flag", { flags: [{ at: to, radius: 3, colour: 1 }] }],
    ["a slot", { slots: [5.3, 3] }],
    ["a ghost slot", { ghost: [5, 3] }],
    ["a path", { paths: [{ points: [from, to], colour: 1 }] }],
    ["a teleport", { teleports: [{ from, to, colour: 1 }] }],
    ["an intent", { units: { ...frame([[0, 3]]), intent: [9, 3] } }],
    ["a selection", { units: frame([[4.25, 3]], 16) }],
  ])("shows %s, and clears it", async (_, parts) => {
    await show(parts);
    const shown = await colourAt(5, 3);
    await page.evaluate(() => window.view.show(window.api.EMPTY_SCENE));
    await settle();
    expect(shown.light).toBeGreaterThan((await colourAt(5, 3)).light + 30);
  });

  test("draws walls darker than ground", async () => {
    await show({ ground: groundPicture(terrain({ bounds: FIELD, isWalkable: ({ y }) => y < 0 }), FIELD) });
    expect((await colourAt(2.5, 5.5)).light).toBeLessThan((await colourAt(2.5, -5.5)).light - 30);
  });

  test("with axes yUp, draws units, walls and obstacles with y growing upward, and picks them there", async () => {
    const ground = groundPicture(terrain({ bounds: FIELD, isWalkable: ({ y }) => y < 0 }), FIELD);
    await show({ ground, obstacles: [box(-12, -8, -8, -4)], units: frame([[5, -5]]) });
    const colours = async () => [
      await colourAt(5, -5),
      await colourAt(-10.5, -6.5),
      await colourAt(2.5, 5.5),
    ];
    const down = await colours();
    await show({ axes: "yUp" });
    expect((await toScreen(5, -5)).y).toBeGreaterThan(200);
    for (const [index, { light }] of (await colours()).entries())
      expect(Math.abs(light - down[index].light)).toBeLessThan(15);
    await moveTo(5, -5);
    await page.mouse.down();
    await page.mouse.up();
    expect(await heard()).toMatchObject([{ unit: 0, at: near(5, -5) }]);
  });

  test("draws once for many changes, and not at all for none", async () => {
    await settle();
    const before = await page.evaluate(() => {
      for (let change = 0; change < 5; change++) window.view.show({ slots: [change, 0] });
      return window.view.frames;
    });
    await settle();
    await settle();
    expect(await page.evaluate(() => window.view.frames)).toBe(before + 1);
  });

  test("a click picks the nearest unit, or none on empty ground", async () => {
    await show({
      units: frame([
        [0, 0],
        [1, 0],
      ]),
    });
    for (const x of [0.7, 10]) {
      await moveTo(x, 0);
      await page.mouse.down();
      await page.mouse.up();
    }
    expect(await heard()).toMatchObject([
      { unit: 1, button: "left" },
      { unit: null, at: near(10, 0) },
    ]);
  });

  test("the drag button reports ground points, and Escape cancels", async () => {
    for (const cancelled of [false, true]) {
      await moveTo(-5, 2);
      await page.mouse.down({ button: "right" });
      await moveTo(8, 4);
      if (cancelled) await page.keyboard.press("Escape");
      await page.mouse.up({ button: "right" });
    }
    const drags = await heard();
    expect(drags.map(({ phase }) => phase)).toEqual(["move", "move", "end", "move", "move", "cancel"]);
    expect(drags[2]).toMatchObject({ from: near(-5, 2), to: near(8, 4) });
  });

  test("another button pans, and the wheel zooms about the cursor", async () => {
    await page.mouse.move(400, 200);
    await page.mouse.down();
    await page.mouse.move(500, 250);
    await page.mouse.up();
    const before = await toScreen(1, 0);
    await page.mouse.wheel(0, -500);
    await expect.poll(async () => (await toScreen(1, 0)).x).toBeGreaterThan(before.x + 10);
    expect(await toScreen(0, 0)).toEqual(near(500, 250));
    expect(await heard()).toEqual([]);
  });

  test("a fitted box stays in view through a resize, and the scale bar stays true", async () => {
    await page.setViewportSize({ width: 300, height: 500 });
    await expect.poll(async () => (await toScreen(20, 10)).x).toBeLessThan(300);
    const bar = page.locator(".battlefield-scale");
    const metres = parseFloat(await bar.textContent());
    expect((await bar.boundingBox()).width).toBeCloseTo((await toScreen(metres, 0)).x - 150, 0);
  });

  test("a label stays text, and one that would cover it is left out", async () => {
    const texts = ["<img src=x onerror=alert(1)>", "covered"];
    await show({ labels: texts.map((text) => ({ at: to, text, colour: 1 })) });
    expect(await page.locator(".battlefield-label").allTextContents()).toEqual([texts[0]]);
  });

  test("forty captains have forty colours", async () => {
    const colours = await page.evaluate(() =>
      Array.from({ length: 40 }, (_, n) => window.api.cssColour(window.api.captainColour(n % 2, n >> 1))),
    );
    expect(new Set(colours).size).toBe(40);
  });

  test("a destroyed view leaves nothing on the page, and ignores a late frame", async () => {
    await page.evaluate(() => window.view.destroy());
    await show({ units: frame([[0, 0]]) });
    expect(await page.locator("body *").count()).toBe(0);
  });
});
