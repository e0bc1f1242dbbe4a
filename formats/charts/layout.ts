import type { ELK } from "elkjs/lib/elk-api.js";
import { arrowsOf, type Arrow } from "./arrows.ts";
import { stateCaption, type Size } from "./captions.ts";
import { isInside, type ChartState } from "./describe.ts";
import { framed, leaf, LIST_ROOM, type Figure } from "./figure.ts";
import { layered, MOST_TIDY_ARROWS, type Manner, type Plan } from "./layered.ts";
import { tilings } from "./tiling.ts";

/** Of several layouts, the one that needs the least shrinking to fit this pane wins. */
const PANE = { width: 900, height: 640 };
const MANNERS: Manner[] = [
  { direction: "RIGHT", wideLabels: true },
  { direction: "RIGHT", wideLabels: false },
  { direction: "DOWN", wideLabels: false },
];

let engine: Promise<ELK> | undefined;

/** Places every state and arrow of a chart. */
export async function layOut(root: ChartState): Promise<Figure> {
  // The engine is 1.5 MB of code: only those who draw pay for it.
  engine ??= import("elkjs/lib/elk.bundled.js").then(
    (module) => new (module.default as unknown as new () => ELK)(),
  );
  return (await layoutsOf(root, { ...arrowsOf(root), elk: await engine }))[0];
}

/** Ways to draw a state that no arrow enters or leaves part-way, the best first. */
async function layoutsOf(state: ChartState, plan: Plan): Promise<Figure[]> {
  if (state.children.length === 0) return [leaf(state, stateCaption(state, LIST_ROOM))];
  const sealed = new Map<string, Figure[]>();
  for (const inner of sealedIn(state, plan.arrows)) sealed.set(inner.id, await layoutsOf(inner, plan));
  const arrows = plan.arrows.filter(
    ({ from, to }) =>
      isInside(from, state.id) &&
      isInside(to, state.id) &&
      ![...sealed.keys()].some((id) => isInside(from, id)),
  );
  const layouts: Figure[] = [];
  if (state.type === "parallel" && arrows.length === 0) {
    layouts.push(...tilings([...sealed.values()]).map((content) => framed(state, content)));
  } else {
    const manners = arrows.length <= MOST_TIDY_ARROWS ? MANNERS : MANNERS.slice(0, 1);
    for (const manner of manners) layouts.push(await layered(state, { ...plan, arrows }, sealed, manner));
  }
  return layouts.sort((a, b) => cost(a) - cost(b)).slice(0, MANNERS.length);
}

const cost = ({ width, height }: Size): number =>
  Math.max(width / PANE.width, height / PANE.height, 0.75) +
  (0.3 * width * height) / (PANE.width * PANE.height);

/** The outermost states inside this one whose borders no arrow crosses. Each can be laid out by itself. */
function sealedIn(state: ChartState, arrows: Arrow[]): ChartState[] {
  return state.children.flatMap((child) =>
    arrows.some(({ from, to }) => isInside(from, child.id) !== isInside(to, child.id))
      ? sealedIn(child, arrows)
      : [child],
  );
}
