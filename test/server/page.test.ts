import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { centreOf, gap } from "../battles.ts";
import { launchChromium, openPage } from "../web/chromium.ts";
import { player, selfOf, troopsOf, until } from "./hosting.ts";
import { scenarioFile, serve } from "./processes.ts";

/** The middle of the pixels of each kind in the part of the screen that no panel covers. */
async function spots(page) {
  const png = await page.screenshot({ clip: { x: 0, y: 150, width: 1366, height: 480 } });
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const spot = (matches) => {
      let [x, y, count] = [0, 0, 0];
      for (let at = 0; at < data.length; at += 4) {
        if (!matches(data[at], data[at + 1], data[at + 2])) continue;
        [x, y, count] = [x + ((at / 4) % image.width), y + Math.floor(at / 4 / image.width), count + 1];
      }
      return { x: x / count, y: 150 + y / count, count };
    };
    return {
      own: spot((r, g, b) => g > 180 && g - r > 80 && g - b > 50),
      allies: spot((r, g, b) => b > 220 && b - r > 140),
      enemies: spot((r, g, b) => r - g > 80 && g - b > 30),
      lowHealth: spot((r, g, b) => r === 255 && g === 77 && b === 77),
      fog: spot((r, g, b) => r + g + b < 45),
      ghost: spot((r, g, b) => Math.min(r, g, b) > 150 && Math.abs(r - b) < 20 && Math.abs(g - b) < 20),
    };
  }, png.toString("base64"));
}

test("a player joins, places a line, sees only their own troops go, reloads, and still commands them", async () => {
  const scenario = scenarioFile({ settings: { mode: "captain", captain: { botsPerSide: 24 } } });
  const server = await serve(scenario, "--no-ai", "--quorum", "3");
  const ally = await player(server.url, { side: "attacker", name: "<b>Åsa 李</b>" });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser, { viewport: { width: 1366, height: 768 } });
  await page.goto(server.url);
  await page.getByLabel("Your name").fill("Tam");
  await page.getByRole("button", { name: "Join Attacker" }).click();
  const card = page.getByRole("region", { name: "Your troops" });
  await card.getByText("Tam").waitFor();
  await player(server.url, { side: "defender" });
  await until(() => ally.mirror.status.state === "fighting");
  await card.getByText("Line · Holding").waitFor();
  await page.locator(".battlefield-label", { hasText: "<b>Åsa 李</b>" }).waitFor();

  const tam = [...ally.mirror.peers.values()].find(({ name }) => name === "Tam");
  const [squad] = tam.squads;
  const tamsCentre = () =>
    centreOf(
      ally.mirror
        .units()
        .filter(({ owner }) => owner === tam.id)
        .map(({ position }) => position),
    );
  const before = { screen: await spots(page), tam: tamsCentre(), ally: troopsOf(ally) };
  const { x, y } = before.screen.own;
  await page.mouse.move(x - 40, y + 110);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 110, { steps: 3 });
  await expect
    .poll(async () => (await spots(page)).ghost.count, { timeout: 30_000 })
    .toBeGreaterThan(before.screen.ghost.count + 50);
  expect(ally.mirror.orders.get(squad).order).toBeNull();
  await page.mouse.up();
  await until(() => ally.mirror.orders.get(squad).order?.files > 1);
  await until(() => ally.mirror.orders.get(squad).order === null);
  await card.getByText("Line · Holding").waitFor();

  const after = await spots(page);
  expect(gap(after.own, { x, y: y + 110 })).toBeLessThan(15);
  expect(gap(after.allies, before.screen.allies)).toBeLessThan(1);
  expect(gap(tamsCentre(), before.tam)).toBeGreaterThan(5);
  expect(troopsOf(ally)).toEqual(before.ally);

  await page.reload();
  await card.getByText("Tam").waitFor();
  await page.keyboard.press("F2");
  await page.getByRole("menuitem", { name: "Wedge" }).waitFor();
  await page.keyboard.press("6");
  await card.getByText("Wedge · Holding").waitFor();
  await until(() => ally.mirror.squads.get(squad).shape === "wedge");
  expect(ally.mirror.squads.get(selfOf(ally).squads[0]).shape).toBe("line");

  server.child.kill("SIGTERM");
  await page.getByText("The server has shut down.").waitFor();
  expect(problems).toEqual([]);
});

test("a link to a room that has gone leads on to another, whose lobby waits for the choice of a side", async () => {
  const server = await serve(
    scenarioFile({ settings: { mode: "captain", captain: { botsPerSide: 4 } } }),
    "--no-ai",
  );
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page } = await openPage(browser);
  await page.goto(`${server.url}?room=nope`);
  await page.getByRole("button", { name: "Join another battle" }).click();
  await page.getByRole("dialog").waitFor();
  await page.reload();
  await page.getByRole("dialog").waitFor();
  expect(await page.textContent("#panels")).not.toContain("Starting in");
  await page.getByRole("button", { name: "Join Attacker" }).click();
  await page.getByText("Line · Holding").waitFor();
});

test("a player of a host's game picks its troop, tells friend from foe through fog, gives its orders and sees who won", async () => {
  const squad = (id, side, x, y, more = {}) => ({
    request: { type: "createSquad", id, side, at: { x, y }, size: 12, files: 4, ...more },
  });
  const relate = (b, relation) => ({ request: { type: "setRelation", a: "red", b, relation } });
  const timeline = [
    ...["red", "blue"].map((side) => ({ request: { type: "join", peer: side, side } })),
    squad("friends", "green", -25, 22),
    squad("herd", "sheep", -22, 40),
    squad("wolves", "wolves", 24, 22, {
      size: undefined,
      members: [{ id: "old", troop: "warElephant" }, {}, {}, {}],
    }),
    squad("bears", "bears", 400, 0),
    relate("green", "ally"),
    relate("sheep", "neutral"),
    { request: { type: "damage", unit: "old", amount: 16 } },
  ];
  const setup = fileURLToPath(new URL("fixtures/hill.mjs", import.meta.url));
  const server = await serve(
    scenarioFile({ settings: { mode: "hill" }, timeline }),
    "--setup",
    setup,
    "--sight",
    "30",
  );
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser, { viewport: { width: 1366, height: 768 } });
  await page.goto(server.url);
  await page.getByLabel("Your troops").selectOption({ label: "War elephant" });
  await page.getByRole("button", { name: "Join Red" }).click();
  const card = page.getByRole("region", { name: "Your troops" });
  await card.getByText("War elephant").waitFor();
  const board = page.getByLabel("Score");
  await board.getByText("Wolves").waitFor();
  expect((await board.locator(".army small").allTextContents()).map((text) => text.trim())).toEqual([
    "3 standing",
    "Ally · 12 standing",
    "Enemy · 0 in sight",
    "Enemy · 4 in sight",
    "Neutral · 12 in sight",
  ]);
  expect(await board.textContent()).not.toContain("Bears");

  await page.keyboard.press("M");
  await page.keyboard.press("F4");
  expect(await page.getByRole("menuitem").allTextContents()).toEqual([expect.stringContaining("Brace up")]);
  await page.keyboard.press("1");
  await card.getByText("Square · Brace up").waitFor();

  const { own, enemies, lowHealth, fog } = await spots(page);
  expect(lowHealth.count).toBeGreaterThan(5);
  expect(fog.count).toBeGreaterThan(1000);
  expect(fog.x).toBeGreaterThan(own.x);
  await page.mouse.click(enemies.x, enemies.y, { button: "right" });
  await card.getByText("Advancing").waitFor();
  await page.mouse.click(enemies.x, enemies.y);
  await card.getByText("Charging").waitFor();
  await page.keyboard.press("F1");
  await page.getByRole("menuitem", { name: "Stop" }).click();

  const blue = await player(server.url, { side: "blue" });
  await blue.order({ type: "move", to: { x: 0, y: -17 } });
  await page.getByText("Blue wins the battle").waitFor();
  expect(problems).toEqual([]);
});
