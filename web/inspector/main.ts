// Loaded with the page rather than at the first chart: the host may be gone by then, and a browser tries a module only once.
import "elkjs/lib/elk.bundled.js";
import { dequal } from "dequal";
import { render } from "lit-html";
import {
  MAX_ENTRIES,
  type DisplayState,
  type TimelineEntry,
  type Update,
} from "../../formats/inspector-protocol.ts";
import { printable } from "../../model/text.ts";
import { ChartPane } from "./chart-pane.ts";
import { InspectorClient } from "./client.ts";
import { controls, notice, pressKey } from "./controls.ts";
import { footer, summary } from "./details.ts";
import { createFieldPane } from "./field-pane.ts";
import { WHOLE_BATTLE, type Choices, type InspectorPage } from "./page.ts";
import { timeline } from "./timeline-pane.ts";
import { tree } from "./tree.ts";

const pane = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

// Not at the top level: the renderer's own chunks import this one, and would wait for it for ever.
async function start(): Promise<void> {
  const field = await createFieldPane(pane("field"));
  const chart = new ChartPane(pane("chart"), pane("pins"));
  const panes = { controls, notice, tree, timeline, summary, footer, "field-tools": field.tools };
  const choices: Choices = {
    selection: WHOLE_BATTLE,
    search: "",
    colourBy: "captain",
    hiddenLayers: ["Names"],
    hiddenTopics: [],
    breakOnAny: false,
    isChartLarge: false,
  };
  let display: DisplayState | undefined;
  let entries: TimelineEntry[] = [];
  let through = 0;
  let isConnected = false;
  let page: InspectorPage | undefined;
  let request = 0;
  let hasNewSelection = false;

  const client = new InspectorClient({
    updateRequest: () => ({ selection: choices.selection, session: display?.setting.session ?? "", through }),
    onUpdate,
    onLost() {
      isConnected = false;
      drawSoon();
    },
  });

  function onUpdate({ entries: added = [], through: latest, ...parts }: Update): void {
    if (parts.setting) [entries, through] = [[], 0];
    if (added.length > 0) entries = entries.concat(added).slice(-MAX_ENTRIES);
    through = latest ?? through;
    const { stop } = parts;
    const isNewStop = stop && "id" in stop && !dequal(stop, display?.stop);
    display = { ...display, ...parts } as DisplayState;
    isConnected = true;
    if (isNewStop)
      choose({ selection: { kind: stop.breakpoint.kind, id: stop.id, name: stop.breakpoint.name } });
    else drawSoon();
  }

  function choose(changes: Partial<Choices>): void {
    Object.assign(choices, changes);
    hasNewSelection ||= changes.selection !== undefined;
    // The panes are drawn once the inspector has sent an update for the new selection.
    if (!changes.selection || !isConnected) return drawSoon();
    cancelAnimationFrame(request);
    request = 0;
    void client.open();
  }

  function drawSoon(): void {
    request ||= requestAnimationFrame(draw);
  }

  function draw(): void {
    request = 0;
    if (!display) return;
    page = {
      display,
      entries,
      isConnected,
      choices,
      choose,
      send: (control) => void client.send(control),
    };
    document.title = `${printable(display.setting.title)} · Musterline inspector`;
    document.body.classList.toggle("large-chart", choices.isChartLarge);
    document.body.classList.toggle("overview", choices.selection.kind === "battle");
    for (const [id, template] of Object.entries(panes)) render(template(page), pane(id));
    field.draw(page);
    void chart.show(page);
    if (hasNewSelection)
      pane("tree").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    hasNewSelection = false;
  }

  addEventListener("keydown", (event) => page && pressKey(page, event));
  await client.open();
}

void start();
