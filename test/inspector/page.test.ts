import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { createMachine } from "xstate";
import { createBattle } from "../../index.ts";
import { ok } from "../battles.ts";
import { launchChromium, openPage } from "../web/chromium.ts";
import { eventually, startInspector, startInspectCommand } from "./client.ts";

let browser, page, problems;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());
beforeEach(
  async () => void ({ page, problems } = await openPage(browser, { viewport: { width: 1366, height: 768 } })),
);
afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

const state = (name, also = "") => page.locator(`#chart [data-state$=".${name}"]${also}`);
const isLit = (name) => state(name, ".lit").waitFor();
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const reads = (selector, words) => page.locator(selector, { hasText: words }).first().waitFor();
const tickShown = async () => Number(await page.textContent("#tick"));
const scrubTo = async (tick) => {
  await page.getByRole("slider").fill(String(tick));
  await eventually(async () => expect(await tickShown()).toBe(tick));
};

test("a squad waits for its formation, stops the battle as it becomes active, and waits again when scrubbed back", async () => {
  await page.goto(await startInspectCommand("captain-march"));
  await page.locator("#tree .squad").first().click();
  await isLit("waitingForFormation");
  await reads("#tree .counts", /waitingForFormation\s+40/);

  await state("active").click();
  await state("active", ".breakpoint").waitFor();
  await press("Play");
  await reads("#notice p", "entered active");
  await isLit("active");
  await page
    .locator('#chart [data-transition*="firstTime:ASSIGNED"].lit')
    .first()
    .waitFor({ state: "attached" });
  await reads("#timeline", "squad.activated");
  const unseen = () =>
    page.$eval("#chart", (pane) => {
      const view = pane.getBoundingClientRect();
      const pinned = document.getElementById("pins").textContent;
      return [...pane.querySelectorAll("[data-state].lit:not(.nest)")]
        .filter((state) => {
          const { top, left, bottom, right } = state.getBoundingClientRect();
          return top < view.top || left < view.left || bottom > view.bottom || right > view.right;
        })
        .map((state) => state.querySelector(".name").textContent)
        .filter((name) => !pinned.includes(name));
    });
  await expect.poll(unseen).toEqual([]);
  const stopped = await tickShown();
  expect(await page.textContent("#notice p")).toContain(`at tick ${stopped}`);

  await scrubTo(stopped - 1);
  await isLit("waitingForFormation");
  expect(await state("active", ".lit").count()).toBe(0);
  expect(await page.textContent("#timeline")).not.toContain("squad.activated");
  await page.keyboard.press("ArrowRight");
  await isLit("active");

  await scrubTo(400);
  await isLit("moving");
  await reads("#controls", "1,040 units");
  const cut = await page.$$eval("#controls *, #summary :is(h2, button, .state), #tree .row, .chips", (all) =>
    all
      .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
      .map((each) => each.textContent),
  );
  expect(cut).toEqual([]);
});

test("a retry window counts up on one line", async () => {
  const battle = createBattle({ mode: "enlisted" });
  ok(battle.createSquad({ side: "crown", at: { x: 0, y: 0 }, size: 20, delay: 90 }));
  ok(battle.join({ peer: "ann", side: "crown", at: { x: 0, y: -80 } }));
  await page.goto((await startInspector(battle)).url);
  await page.locator("#tree .peer").click();
  let attempt;
  battle.retryWindows$.subscribe((latest) => (attempt = latest.attempt));
  battle.start();
  for (const ticks of [10, 1, 30]) {
    battle.tick(ticks);
    await reads("#timeline .row.Retries", new RegExp(`attempt ${attempt}\\b`));
  }
  expect(attempt).toBeGreaterThan(35);
  expect(await page.locator("#timeline .row.Retries").count()).toBe(1);
  await isLit("placing");
  battle.tick(80);
  await isLit("inRanks");
  await reads("#timeline", /peer.placed.*teleported/);
});

test("a click on a soldier shows why it stands there, and its squad's own behaviour", async () => {
  const nap = createMachine({ context: { snores: 3 }, initial: "dozing", states: { dozing: {}, awake: {} } });
  const battle = createBattle({ registry: { behaviours: { nap } } });
  ok(
    battle.createSquad({
      id: "lone",
      side: "blue",
      at: { x: 50, y: 50 },
      members: [{ id: "tom" }],
      behaviour: "nap",
    }),
  );
  await page.goto((await startInspector(battle)).url);
  await isLit("fighting");
  await page.click("#field");
  await reads("#selected", "lone");
  expect((await page.locator(".why p").allTextContents()).join("\n")).toBe(battle.explain("tom"));
  await page.locator("nav").getByText("Behaviour").click();
  await isLit("dozing");
  await reads("#chart .name", "nap");
  await page.getByText("Context").click();
  await reads("#footer pre", "snores: 3");
});

test("search narrows the tree, and the selection narrows the timeline, refusals included", async () => {
  const battle = createBattle();
  await page.goto((await startInspector(battle)).url);
  ok(battle.join({ peer: "ann", side: "blue" }));
  ok(battle.createSquad({ id: "pikes", side: "blue", at: { x: 0, y: 0 }, size: 4, owner: "ann" }));
  ok(battle.createSquad({ id: "bows", side: "blue", at: { x: 20, y: 0 }, size: 4 }));
  ok(battle.order("ann", { type: "move", to: { x: 0, y: 30 } }));
  battle.order("ann", { type: "stop", squads: ["bows"] });
  await reads("#timeline .name", "bows");
  await page.locator(".counts").getByText("moving").click();
  await eventually(async () =>
    expect(await page.locator("#tree .name").allTextContents()).toEqual(["pikes"]),
  );
  await page.locator("#tree .squad").click();
  await isLit("moving");
  await reads("#timeline", /order-\d+: move to \(0, 30\), from ann/);
  await reads("#timeline .trouble", "notOwner");
  expect(await page.locator("#timeline .name").allTextContents()).not.toContain("bows");
});

test("names stay text", async () => {
  const battle = createBattle();
  const ids = ["__proto__", "<b>x</b>", "<img src=x>", "Åsa 李", "a\n\u001b[2J"];
  await page.goto((await startInspector(battle, { title: "<u>war</u>" })).url);
  for (const [place, id] of ids.entries()) {
    ok(battle.join({ peer: id, side: id }));
    ok(battle.createSquad({ id, side: id, owner: id, at: { x: 9 * place, y: 0 }, members: [{ id }] }));
  }
  for (const [place, id] of ids.entries()) {
    const shown = id.replace("\n", "\\u000a").replace("\u001b", "\\u001b");
    await page.locator("#tree .squad").nth(place).click();
    for (const where of ["#selected h2", ".battlefield-label", "#timeline .name", ".why"])
      await reads(where, shown);
  }
  expect(await page.textContent("h1")).toBe("<u>war</u>");
  expect(await page.locator("img, u, b:text-is('x')").count()).toBe(0);
});

test("a page reconnects by itself, to whichever battle is there", async () => {
  const first = createBattle();
  const { url, close } = await startInspector(first, { title: "First" });
  ok(first.createSquad({ id: "old", side: "blue", at: { x: 0, y: 0 }, size: 2 }));
  await page.goto(url);
  await reads("#timeline", "old");
  await close();
  await reads("#notice p", "Reconnecting");
  await startInspector(createBattle(), { title: "Second", port: Number(new URL(url).port) });
  await reads("h1", "Second");
  expect(await page.textContent("#timeline")).not.toContain("old");
  // Chromium logs each try that finds the port closed.
  problems = problems.filter((problem) => !problem.includes("ERR_CONNECTION_REFUSED"));
});

test("a host's mode, its order and each of a squad's behaviours have a chart of their own", async () => {
  const chart = (initial) => createMachine({ initial, states: { [initial]: {} } });
  const registry = {
    modes: { hill: chart("contested") },
    orders: { brace: { behaviour: chart("braced") } },
    behaviours: { nap: chart("dozing") },
  };
  const battle = createBattle({ mode: "hill", registry });
  ok(
    battle.createSquad({ id: "a", side: "blue", at: { x: 0, y: 0 }, size: 2, behaviour: ["morale", "nap"] }),
  );
  ok(battle.command({ squad: "a" }, { type: "brace" }));
  await page.goto((await startInspector(battle)).url);
  for (const [name, lit] of Object.entries({
    hill: "contested",
    nap: "dozing",
    morale: "steady",
    brace: "braced",
  })) {
    await page.locator(".rows .row", { hasText: name }).click();
    await isLit(lit);
    expect(await page.locator('.rows [aria-current="true"] .name').allTextContents()).toEqual([name]);
  }
});
