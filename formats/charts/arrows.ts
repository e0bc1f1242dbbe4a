import { isInternal } from "./captions.ts";
import { isInside, statesIn, type ChartState, type ChartTransition } from "./describe.ts";

/** A small stand-in inside a state, where an arrow starts or ends that would otherwise meet that state's border. */
export type Marker = { id: string; kind: "start" | "any" | "again"; parent: string };

/** One line between two states or markers, for all the transitions that join them. */
export type Arrow = { from: string; to: string; transitions: ChartTransition[] };

/** Every arrow of a chart, and the markers that they need. */
export function arrowsOf(root: ChartState): { arrows: Arrow[]; markers: Marker[] } {
  const arrows = new Map<string, Arrow>();
  const markers = new Map<string, Marker>();

  function marker(parent: string, kind: Marker["kind"]): string {
    const id = `${parent}.@${kind}`;
    markers.set(id, { id, kind, parent });
    return id;
  }

  function arrow(from: string, to: string): Arrow {
    const found = arrows.get(`${from} ${to}`) ?? { from, to, transitions: [] };
    arrows.set(`${from} ${to}`, found);
    return found;
  }

  for (const state of statesIn(root)) {
    const initial = state.children.find((child) => child.initial);
    if (initial) arrow(marker(state.id, "start"), initial.id);
    for (const transition of state.transitions.filter((each) => !isInternal(each))) {
      for (const target of transition.targets.filter((each) => each !== state.id)) {
        const from = isInside(target, state.id) ? marker(state.id, "any") : state.id;
        const to = isInside(state.id, target) ? marker(target, "again") : target;
        arrow(from, to).transitions.push(transition);
      }
    }
  }
  return { arrows: [...arrows.values()], markers: [...markers.values()] };
}
