import { dequal } from "dequal";
import { statesIn, type Chart } from "../../formats/charts/describe.ts";
import { activeStates, CHART_STYLE, drawChart, matchingTransitions } from "../../formats/charts/index.ts";
import { isMeant, type Breakpoint } from "../../formats/inspector-protocol.ts";
import type { Transition } from "../../model/events.ts";
import { ChartViewport } from "./chart-viewport.ts";
import type { InspectorPage } from "./page.ts";

/** The selected actor's last transition, up to the tick that is shown. */
export const lastTransition = ({
  entries,
  display,
  choices: { selection },
}: InspectorPage): Transition | undefined =>
  entries.findLast(
    (entry): entry is typeof entry & Transition =>
      entry.type === "transition" && entry.tick <= display.tick && isMeant(entry, selection),
  );

/** The keys that lead from the root to a state. */
const pathTo = (chart: Chart, id: string): string[] =>
  statesIn(chart.root)
    .filter((state) => state !== chart.root && `${id}.`.startsWith(`${state.id}.`))
    .map(({ key }) => key);

/** The selected actor's statechart, with its active states highlighted. A click on a state sets or clears a breakpoint. */
export class ChartPane {
  private readonly drawings = new Map<string, Promise<Element>>();
  private page: InspectorPage | undefined;
  private chart: Chart | null = null;
  private drawing: Element | null = null;
  /** What was highlighted when the pane last scrolled, so that it does not fight the user's own scrolling. */
  private followed = "";

  private readonly viewport: ChartViewport;

  constructor(
    private readonly container: HTMLElement,
    pins: HTMLElement,
  ) {
    this.viewport = new ChartViewport(container, pins);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CHART_STYLE);
    document.adoptedStyleSheets.push(sheet);
    container.addEventListener("click", ({ target }) => this.toggleBreakpoint(target as Element));
  }

  async show(page: InspectorPage): Promise<void> {
    this.page = page;
    const { chart } = page.display;
    if (chart !== this.chart) {
      this.chart = chart;
      this.drawing = null;
      this.followed = "";
      // The first layout is slow, and the previous actor's chart must not show meanwhile.
      this.container.replaceChildren();
      this.viewport.follow([]);
      const drawing = chart && (await this.draw(chart));
      if (chart !== this.chart) return;
      this.drawing = drawing;
      if (drawing) this.container.append(drawing);
    }
    this.highlight(this.page);
  }

  private draw(chart: Chart): Promise<Element> {
    const key = JSON.stringify(chart);
    const drawing =
      this.drawings.get(key) ??
      drawChart(chart, { style: false }).then((markup) => {
        const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
        svg.classList.add("dark");
        svg.style.setProperty("--width", `${svg.getAttribute("width")}px`);
        return svg;
      });
    this.drawings.set(key, drawing);
    return drawing;
  }

  private highlight(page: InspectorPage): void {
    const { chart, drawing } = this;
    const actor = page.display.actors.find((each) => isMeant(each, page.choices.selection));
    if (!chart || !drawing || !actor) return;
    const last = lastTransition(page);
    const highlighted = [
      ...activeStates(chart, actor.value),
      ...(last ? matchingTransitions(chart, last) : []),
    ];
    for (const element of drawing.querySelectorAll<SVGElement>("[data-state], [data-transition]")) {
      const { state, transition = "" } = element.dataset;
      element.classList.toggle(
        "lit",
        (state ?? transition).split(" ").some((each) => highlighted.includes(each)),
      );
      if (state) element.classList.toggle("breakpoint", this.breakpointAt(page, state) !== undefined);
    }
    const view = `${actor.id} ${page.choices.isChartLarge} ${highlighted}`;
    if (view === this.followed) return;
    this.followed = view;
    const before = last ? activeStates(chart, last.from) : [];
    const leaves = [...drawing.querySelectorAll<SVGElement>("[data-state].lit:not(.nest)")];
    // What was entered last comes first, so it wins where they do not all fit.
    const entered = leaves.filter(({ dataset }) => !before.includes(dataset.state ?? ""));
    this.viewport.follow([...new Set([...entered, ...leaves])]);
  }

  private breakpointAt(
    { display, choices: { selection } }: InspectorPage,
    state: string,
  ): Breakpoint | undefined {
    const near = display.breakpoints.filter((each) => isMeant(selection, each));
    return near.find((each) => this.chart && dequal(each.state, pathTo(this.chart, state)));
  }

  private toggleBreakpoint(target: Element): void {
    const { page, chart } = this;
    const clicked = target.closest<SVGElement>("[data-state]");
    const id = clicked?.dataset.state;
    // A region is entered only with its parent.
    if (!page || !chart || !id || id === chart.root.id || clicked.matches(".region")) return;
    const { selection, breakOnAny } = page.choices;
    const set = this.breakpointAt(page, id);
    const { kind, name } = selection;
    const fresh = { kind, name, id: breakOnAny ? null : selection.id, state: pathTo(chart, id) };
    page.send({ type: "breakpoint", breakpoint: set ?? fresh, on: !set });
  }
}
