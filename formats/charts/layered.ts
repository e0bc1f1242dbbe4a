import type { ELK, ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api.js";
import type { Arrow, Marker } from "./arrows.ts";
import { arrowCaption, noteCaption, stateCaption } from "./captions.ts";
import type { ChartState } from "./describe.ts";
import { withBorder, leaf, LIST_WIDTH, PADDING, type ChartBox, type ArrowRoute } from "./box.ts";

/** Which way the arrows flow, and whether a long guard stays on its event's line. */
export type LayoutStyle = { direction: "RIGHT" | "DOWN"; wideLabels: boolean };

/** What there is to place besides states, and the engine to do it. */
export type LayoutInput = { arrows: Arrow[]; markers: Marker[]; elk: ELK };

const MARKER_TEXT = { any: "any state", again: "start again" };

/** Past this many arrows, the best layout strategies take seconds, and then overflow the stack. */
export const MAX_HIGH_QUALITY_ARROWS = 60;
const HIGH_QUALITY = {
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

/** One run of ELK over a state's contents, with each self-contained state as a box of known size. */
export async function layered(
  state: ChartState,
  input: LayoutInput,
  selfContained: Map<string, ChartBox[]>,
  style: LayoutStyle,
): Promise<ChartBox> {
  const boxes = new Map<string, ChartBox>();
  const spacing = { ...SPACING, ...(input.arrows.length <= MAX_HIGH_QUALITY_ARROWS && HIGH_QUALITY) };

  function nodeOf(box: ChartBox): ElkNode {
    boxes.set(box.subject.id, box);
    return { id: box.subject.id, width: box.width, height: box.height };
  }

  function contentsOf(parent: ChartState): ElkNode[] {
    const markers = input.markers
      .filter((marker) => marker.parent === parent.id)
      .map((marker) => leaf(marker, marker.kind === "start" ? null : noteCaption(MARKER_TEXT[marker.kind])));
    return [...markers.map(nodeOf), ...parent.children.map(childNode)];
  }

  function childNode(child: ChartState): ElkNode {
    const ready = selfContained.get(child.id);
    if (ready) return nodeOf(ready[0]);
    // Arrows enter and leave on two opposite sides, so the caption goes on one of the other two.
    const isBeside = style.direction === "DOWN";
    const header = leaf(child, stateCaption(child, isBeside ? 0 : LIST_WIDTH));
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

  const captions = input.arrows.map(({ transitions }) =>
    transitions.length > 0 ? arrowCaption(transitions, style.wideLabels) : null,
  );
  const edges = input.arrows.map(({ from, to }, index): ElkExtendedEdge => {
    const caption = captions[index];
    const labels = caption ? [{ text: "label", width: caption.width + 4, height: caption.height }] : [];
    return { id: `arrow ${index}`, sources: [from], targets: [to], labels };
  });
  const graph: ElkNode = await input.elk.layout({
    id: state.id,
    layoutOptions: {
      ...spacing,
      "elk.algorithm": "layered",
      "elk.direction": style.direction,
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.json.edgeCoords": "ROOT",
      "elk.padding": "[top=0,left=0,bottom=0,right=0]",
    },
    children: contentsOf(state),
    edges,
  });

  function placed({ id, x = 0, y = 0, width = 0, height = 0, children }: ElkNode): ChartBox {
    const box = boxes.get(id) as ChartBox;
    return { ...box, at: { x, y }, width, height, boxes: children?.map(placed) ?? box.boxes };
  }

  const lines = (graph.edges ?? []).map(({ sections = [], labels = [] }, index): ArrowRoute => {
    const caption = captions[index];
    const { x = 0, y = 0 } = labels[0] ?? {};
    return {
      arrow: input.arrows[index],
      points: sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
        startPoint,
        ...bendPoints,
        endPoint,
      ]),
      label: caption && { at: { x: x + 2, y }, caption },
    };
  });
  const { width = 0, height = 0, children = [] } = graph;
  return withBorder(state, { width, height, boxes: children.map(placed), lines });
}
