import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createMachine } from "xstate";
import { statesIn } from "../../formats/charts/describe.ts";
import { CHART_STYLE, describeChart, drawChart } from "../../formats/charts/index.ts";
import { builtInBehaviours } from "../../index.ts";
import * as machines from "../../machines/index.ts";
import { linkMachine } from "../../machines/link.ts";
import { roomMachine } from "../../machines/room.ts";
import { launchChromium, openPage } from "../web/chromium.ts";
import { sentryMachine } from "./sentry.ts";

let browser, page, problems;
beforeAll(async () => {
  browser = await launchChromium();
  ({ page, problems } = await openPage(browser));
});
afterAll(() => browser?.close());

/** Parsed as XML, as a file would be, so that markup which only HTML forgives fails. */
const mount = (svg) =>
  page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    if (parsed.querySelector("parsererror")) throw new Error(parsed.querySelector("parsererror").textContent);
    document.body.replaceChildren(parsed.documentElement);
  }, svg);

/** Every label that covers another, is crossed by an arrow or a border, or leaves its state. */
const flaws = () =>
  page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
    const labels = all("text").map((text) => ({ text, box: text.getBoundingClientRect() }));
    const borders = all("rect").map((rect) => [rect, rect.getBoundingClientRect()]);
    const dots = all(".shaft").flatMap((path) =>
      Array.from({ length: path.getTotalLength() / 5 }, (_, step) => {
        const { x, y } = path.getPointAtLength(step * 5).matrixTransform(path.getScreenCTM());
        return { left: x, right: x, top: y, bottom: y };
      }),
    );
    return labels.flatMap(({ text, box }, place) =>
      [
        labels.slice(0, place).some((other) => meet(box, other.box)) && "covers a label",
        dots.some((dot) => meet(box, dot)) && "is crossed by an arrow",
        borders.some(
          ([rect, border]) => (rect.parentNode.contains(text) || meet(border, box)) && !holds(border, box),
        ) && "is cut by a border",
      ].flatMap((flaw) => (flaw ? [`${text.textContent} ${flaw}`] : [])),
    );
  });

async function expectWholeAndLegible(machine) {
  const chart = describeChart(machine);
  await mount(await drawChart(chart));
  expect(await flaws()).toEqual([]);
  const selectors = statesIn(chart.root).flatMap(({ id, transitions }) => [
    `[data-state="${id}"] > text`,
    ...transitions.map((transition) => `[data-transition~="${transition.id}"] > text`),
  ]);
  expect(await page.evaluate((all) => all.filter((one) => !document.querySelector(one)), selectors)).toEqual(
    [],
  );
}

test.each([
  ...Object.entries({ ...machines, roomMachine, linkMachine, sentryMachine }),
  ...builtInBehaviours,
])("%s shows every state and transition, with no label overlapped or cut", (_, machine) =>
  expectWholeAndLegible(machine),
);

test("so does a random machine", async () => {
  const word = fc.stringMatching(/^[A-Za-z]{1,24}$/);
  const plan = fc.record({
    key: word,
    parent: fc.nat(),
    parallel: fc.boolean(),
    on: fc.array(fc.tuple(word, fc.option(fc.nat(), { freq: 3 }), fc.option(word)), { maxLength: 3 }),
  });
  const property = fc.asyncProperty(fc.array(plan, { minLength: 1, maxLength: 9 }), (plans) => {
    const nodes = plans.map(({ on }, place) => ({
      id: `s${place}`,
      on: Object.fromEntries(
        on.map(([event, target, guard]) => [
          `on${event}`,
          { target: target === null ? undefined : `#s${target % plans.length}`, guard: guard ?? undefined },
        ]),
      ),
    }));
    plans.slice(1).forEach(({ key, parent, parallel }, before) => {
      const outer = nodes[parent % (before + 1)];
      if (!outer.states) Object.assign(outer, parallel ? { type: "parallel" } : { initial: key + before });
      outer.states = { ...outer.states, [key + before]: nodes[before + 1] };
    });
    return expectWholeAndLegible(createMachine(nodes[0]));
  });
  await fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true });
});

test("a label moved onto another is found", async () => {
  await mount(await drawChart(describeChart(sentryMachine)));
  await page.evaluate(() =>
    document.querySelector("text").after(document.querySelector("text").cloneNode(true)),
  );
  expect(await flaws()).toEqual(["sentry covers a label"]);
});

test("a chart is drawn the same each time, and from its JSON", async () => {
  const chart = describeChart(machines.squadMachine);
  expect(await drawChart(JSON.parse(JSON.stringify(chart)))).toBe(await drawChart(chart));
});

test("names stay text", async () => {
  const name = `</text><script>alert("&")</script>'隊`;
  const on = { [`${name}\u0000\ud800`]: { guard: name, actions: name } };
  await expectWholeAndLegible(createMachine({ id: name, initial: name, states: { [name]: { on } } }));
  expect(await page.locator(".name").allTextContents()).toEqual([name, name]);
  expect(await page.locator("script").count()).toBe(0);
});

test("a page that forbids inline styles highlights a state and a transition with one class", async () => {
  await page.setContent(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`);
  await mount(await drawChart(describeChart(sentryMachine), { style: false }));
  const strokes = await page.evaluate((style) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    document.adoptedStyleSheets = [sheet];
    return ['[data-state="root.asleep"] > rect', '[data-transition~="root.asleep:WAKE:1"] > path'].map(
      (selector) => {
        const shape = document.querySelector(selector);
        const before = getComputedStyle(shape).stroke;
        shape.parentElement.classList.add("lit");
        return [before, getComputedStyle(shape).stroke];
      },
    );
  }, CHART_STYLE);
  expect(new Set(strokes.flat()).size).toBe(4);
  expect(problems).toEqual([]);
});

test("a dense chart of a hundred states is drawn whole", async () => {
  const state = (n) => [`s${n}`, { on: { NEXT: `s${(n + 1) % 100}`, JUMP: `s${(n * 7 + 3) % 100}` } }];
  const states = Object.fromEntries(Array.from({ length: 100 }, (_, n) => state(n)));
  const svg = await drawChart(describeChart(createMachine({ initial: "s0", states })));
  expect(svg.match(/data-state="root\./g)).toHaveLength(100);
  expect(svg.match(/>(NEXT|JUMP)</g)).toHaveLength(200);
});
