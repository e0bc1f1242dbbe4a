import type { ELK } from "elkjs/lib/elk-api.js";
import { arrowsOf, type Arrow } from "./arrows.ts";
import { stateCaption, type Size } from "./captions.ts";
import { isInside, type ChartState } from "./describe.ts";
import { withBorder, leaf, LIST_WIDTH, type ChartBox } from "./box.ts";
import { layered, MAX_HIGH_QUALITY_ARROWS, type LayoutStyle, type LayoutInput } from "./layered.ts";
import { tilings } from "./tiling.ts";

/** Of several layouts, the one that needs the least shrinking to fit this pane wins. */
const PANE = { width: 900, height: 800 };
const LAYOUT_STYLES: LayoutStyle[] = [
  { direction: "RIGHT", wideLabels: true },
  { direction: "RIGHT", wideLabels: false },
  { direction: "DOWN", wideLabels: false },
];

let engine: Promise<ELK> | undefined;

/** Places every state and arrow of a chart. */
export async function layOut(root: ChartState): Promise<ChartBox> {
  // The engine is 1.5 MB of code: only those who draw pay for it.
  engine ??= import("elkjs/lib/elk.bundled.js").then(
    (module) => new (module.default as unknown as new () => ELK)(),
  );
  return (await layoutsOf(root, { ...arrowsOf(root), elk: await engine }))[0];
}

/** Ways to draw a state that no arrow enters or leaves part-way, the best first. */
async function layoutsOf(state: ChartState, input: LayoutInput): Promise<ChartBox[]> {
  if (state.children.length === 0) return [leaf(state, stateCaption(state, LIST_WIDTH))];
  const selfContained = new Map<string, ChartBox[]>();
  for (const inner of selfContainedIn(state, input.arrows))
    selfContained.set(inner.id, await layoutsOf(inner, input));
  const arrows = input.arrows.filter(
    ({ from, to }) =>
      isInside(from, state.id) &&
      isInside(to, state.id) &&
      ![...selfContained.keys()].some((id) => isInside(from, id)),
  );
  const layouts: ChartBox[] = [];
  if (state.type === "parallel" && arrows.length === 0) {
    layouts.push(...tilings([...selfContained.values()]).map((content) => withBorder(state, content)));
  } else {
    const styles = arrows.length <= MAX_HIGH_QUALITY_ARROWS ? LAYOUT_STYLES : LAYOUT_STYLES.slice(0, 1);
    for (const style of styles)
      layouts.push(await layered(state, { ...input, arrows }, selfContained, style));
  }
  return layouts.sort((a, b) => cost(a) - cost(b)).slice(0, LAYOUT_STYLES.length);
}

const cost = ({ width, height }: Size): number =>
  Math.max(width / PANE.width, height / PANE.height, 0.75) +
  (0.3 * width * height) / (PANE.width * PANE.height);

/** The outermost states inside this one whose borders no arrow crosses. Each can be laid out by itself. */
function selfContainedIn(state: ChartState, arrows: Arrow[]): ChartState[] {
  return state.children.flatMap((child) =>
    arrows.some(({ from, to }) => isInside(from, child.id) !== isInside(to, child.id))
      ? selfContainedIn(child, arrows)
      : [child],
  );
}
