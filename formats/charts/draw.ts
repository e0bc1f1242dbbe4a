import { printable } from "../../model/text.ts";
import { advance, direction, distance, toGround, type Vec } from "../../model/vec.ts";
import { LINE_HEIGHT, type Caption, type TextRun } from "./captions.ts";
import type { Chart } from "./describe.ts";
import { INSET, type ChartBox, type ArrowRoute } from "./box.ts";
import { layOut } from "./layout.ts";
import { CHART_STYLE } from "./style.ts";

/** Pixels. */
const MARGIN = 2;
const CORNER = 8;
const HEAD = { length: 7, halfWidth: 3.5 };
const BASELINE = LINE_HEIGHT - 4;

/** Whether a file begins as one from `drawChart` does. */
export const startsAsChart = (bytes: Uint8Array): boolean =>
  new TextDecoder()
    .decode(bytes)
    .startsWith('<svg xmlns="http://www.w3.org/2000/svg" class="statechart" role="img"');

/**
 * A chart as a standalone SVG. Find a state with `[data-state="ID"]`, and a transition's arrow and label with
 * `[data-transition~="ID"]`. A page that forbids inline styles passes `style: false` and adopts `CHART_STYLE`.
 */
export async function drawChart(chart: Chart, { style = true }: { style?: boolean } = {}): Promise<string> {
  const root = await layOut(chart.root);
  const [width, height] = [root.width, root.height].map((side) => Math.ceil(side) + 2 * MARGIN);
  const svg = { xmlns: "http://www.w3.org/2000/svg", class: "statechart", role: "img", width, height };
  const body = [
    `<title>${escape(`The ${chart.name} statechart`)}</title>`,
    style ? `<style>${CHART_STYLE}</style>` : "",
    drawBox({ ...root, at: { x: MARGIN, y: MARGIN } }, 0, false),
  ];
  return `${element("svg", { ...svg, viewBox: `0 0 ${width} ${height}` }, body)}\n`;
}

// XML has no way to write a lone surrogate or a non-character.
const escape = (text: string): string =>
  printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const round = (value: number): number => Math.round(value * 10) / 10;
const pair = ({ x, y }: Vec): string => `${round(x)} ${round(y)}`;

/** `content` is markup: an array goes on lines of its own. */
function element(
  name: string,
  attributes: Record<string, string | number>,
  content: string | string[] = "",
): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== "")
    .map(([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : escape(value)}"`);
  const inner = Array.isArray(content) ? `\n${content.filter(Boolean).join("\n")}\n` : content;
  return `<${name}${written.join("")}${inner ? `>${inner}</${name}>` : "/>"}`;
}

function drawBox(box: ChartBox, depth: number, isRegion: boolean): string {
  const { subject, width, height, caption } = box;
  const state = "kind" in subject ? null : subject;
  const isPill = !state || state.type === "history";
  const classes = Object.entries({
    marker: !state,
    start: !caption,
    nest: box.boxes.length > 0,
    even: box.boxes.length > 0 && depth % 2 === 0,
    region: isRegion && !isPill,
  }).flatMap(([name, applies]) => (applies ? [name] : []));
  const transform = `translate(${pair(box.at)})`;
  return element("g", { class: classes.join(" "), "data-state": state?.id ?? "", transform }, [
    element("rect", { width, height, rx: isPill ? height / 2 : CORNER }),
    state?.type === "final"
      ? element("rect", { x: 3, y: 3, width: width - 6, height: height - 6, rx: CORNER - 3 })
      : "",
    caption ? drawCaption(caption, { x: INSET.x, y: isPill ? (height - caption.height) / 2 : INSET.y }) : "",
    ...box.boxes.map((inner) => drawBox(inner, depth + 1, state?.type === "parallel")),
    ...box.lines.map(drawLine),
  ]);
}

function drawCaption({ entries }: Caption, at: Vec): string {
  const drawRun = ({ kind, text, x, y, width }: TextRun): string =>
    element(
      "text",
      {
        class: kind,
        x: at.x + x,
        y: at.y + y + BASELINE,
        textLength: width,
        lengthAdjust: "spacingAndGlyphs",
      },
      escape(text),
    );
  return entries
    .map(({ transition, runs }) => {
      const texts = runs.map(drawRun).join("");
      if (!transition) return texts;
      const { id, actions } = transition;
      const tip = actions.length > 0 ? element("title", {}, escape(`Runs ${actions.join(", ")}`)) : "";
      return element("g", { "data-transition": id }, tip + texts);
    })
    .join("\n");
}

function drawLine({ arrow, points, label }: ArrowRoute): string {
  const tip = points[points.length - 1];
  const pose = { at: tip, facing: direction(points[points.length - 2], tip, { x: 1, y: 0 }) };
  const [left, base, right] = [-HEAD.halfWidth, 0, HEAD.halfWidth].map((x) =>
    toGround(pose, { x, y: -HEAD.length }),
  );
  const shaft = element("path", { class: "shaft", d: rounded([...points.slice(0, -1), base]) });
  const head = element("path", { class: "head", d: `M${pair(tip)}L${pair(left)}L${pair(right)}Z` });
  const line = element(
    "g",
    { "data-transition": arrow.transitions.map(({ id }) => id).join(" ") },
    shaft + head,
  );
  return label ? `${line}\n${drawCaption(label.caption, label.at)}` : line;
}

/** A path through the points, with its corners rounded. */
function rounded(points: Vec[]): string {
  return points
    .map((point, index) => {
      if (index === 0) return `M${pair(point)}`;
      if (index === points.length - 1) return `L${pair(point)}`;
      const neighbours = [points[index - 1], points[index + 1]];
      const radius = Math.min(CORNER, ...neighbours.map((other) => distance(point, other) / 2));
      const [before, after] = neighbours.map((other) =>
        advance(point, direction(point, other, { x: 0, y: 0 }), radius),
      );
      return `L${pair(before)}Q${pair(point)} ${pair(after)}`;
    })
    .join("");
}
