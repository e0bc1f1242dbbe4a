import type { ELK, ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api.js";
import type { Arrow, Marker } from "./arrows.ts";
import { arrowCaption, noteCaption, stateCaption } from "./captions.ts";
import type { ChartState } from "./describe.ts";
import { framed, leaf, LIST_ROOM, PADDING, type Figure, type Line } from "./figure.ts";

/** Which way the arrows flow, and whether a long guard stays on its event's line. */
export type Manner = { direction: "RIGHT" | "DOWN"; wideLabels: boolean };

/** What there is to place besides states, and the engine to do it. */
export type Plan = { arrows: Arrow[]; markers: Marker[]; elk: ELK };

const MARKER_WORDS = { any: "any state", again: "start again" };

/** Past this many arrows, the tidiest strategies take seconds, and then overflow the stack. */
export const MOST_TIDY_ARROWS = 60;
const TIDY = {
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
};

const SPACING = {
  "elk.spacing.nodeNode": "12",
  "elk.spacing.edgeNode": "10",
  "elk.spacing.edgeEdge": "10",
  "elk.spacing.edgeLabel": "2",
  "elk.layered.spacing.nodeNodeBetweenLayers": "12",
  "elk.layered.spacing.edgeNodeBetweenLayers": "14",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
  "elk.layered.edgeLabels.sideSelection": "ALWAYS_UP",
};

/** One run of ELK over a state's contents, with each sealed state as a box of known size. */
export async function layered(
  state: ChartState,
  plan: Plan,
  sealed: Map<string, Figure[]>,
  manner: Manner,
): Promise<Figure> {
  const figures = new Map<string, Figure>();
  const spacing = { ...SPACING, ...(plan.arrows.length <= MOST_TIDY_ARROWS && TIDY) };

  function nodeOf(figure: Figure): ElkNode {
    figures.set(figure.subject.id, figure);
    return { id: figure.subject.id, width: figure.width, height: figure.height };
  }

  function contentsOf(parent: ChartState): ElkNode[] {
    const markers = plan.markers
      .filter((marker) => marker.parent === parent.id)
      .map((marker) => leaf(marker, marker.kind === "start" ? null : noteCaption(MARKER_WORDS[marker.kind])));
    return [...markers.map(nodeOf), ...parent.children.map(childNode)];
  }

  function childNode(child: ChartState): ElkNode {
    const ready = sealed.get(child.id);
    if (ready) return nodeOf(ready[0]);
    // Arrows cross the two sides that face along the flow, so the caption gets one of the other two to itself.
    const isBeside = manner.direction === "DOWN";
    const header = leaf(child, stateCaption(child, isBeside ? 0 : LIST_ROOM));
    const [top, left] = isBeside ? [PADDING, header.width] : [header.height + 4, PADDING];
    const layoutOptions = {
      ...spacing,
      "elk.padding": `[top=${top},left=${left},bottom=${PADDING},right=${PADDING}]`,
      "elk.nodeSize.constraints": "MINIMUM_SIZE",
      // ELK reads a nested state's least size as along the flow, then across it.
      "elk.nodeSize.minimum": `(${isBeside ? header.height : header.width},0)`,
    };
    return { ...nodeOf(header), layoutOptions, children: contentsOf(child) };
  }

  const captions = plan.arrows.map(({ transitions }) =>
    transitions.length > 0 ? arrowCaption(transitions, manner.wideLabels) : null,
  );
  const edges = plan.arrows.map(({ from, to }, place): ElkExtendedEdge => {
    const caption = captions[place];
    const labels = caption ? [{ text: "label", width: caption.width + 4, height: caption.height }] : [];
    return { id: `arrow ${place}`, sources: [from], targets: [to], labels };
  });
  const graph: ElkNode = await plan.elk.layout({
    id: state.id,
    layoutOptions: {
      ...spacing,
      "elk.algorithm": "layered",
      "elk.direction": manner.direction,
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.json.edgeCoords": "ROOT",
      "elk.padding": "[top=0,left=0,bottom=0,right=0]",
    },
    children: contentsOf(state),
    edges,
  });

  function placed({ id, x = 0, y = 0, width = 0, height = 0, children }: ElkNode): Figure {
    const figure = figures.get(id) as Figure;
    return { ...figure, at: { x, y }, width, height, figures: children?.map(placed) ?? figure.figures };
  }

  const lines = (graph.edges ?? []).map(({ sections = [], labels = [] }, place): Line => {
    const caption = captions[place];
    const { x = 0, y = 0 } = labels[0] ?? {};
    return {
      arrow: plan.arrows[place],
      points: sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
        startPoint,
        ...bendPoints,
        endPoint,
      ]),
      label: caption && { at: { x: x + 2, y }, caption },
    };
  });
  const { width = 0, height = 0, children = [] } = graph;
  return framed(state, { width, height, figures: children.map(placed), lines });
}
