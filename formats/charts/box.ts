import { add, type Vec } from "../../model/vec.ts";
import type { Arrow, Marker } from "./arrows.ts";
import { stateCaption, type Caption, type Size } from "./captions.ts";
import type { ChartState } from "./describe.ts";

/** A state or a marker with its place and size. `at` is relative to its parent box. */
export type ChartBox = Size & {
  subject: ChartState | Marker;
  at: Vec;
  caption: Caption | null;
  boxes: ChartBox[];
  lines: ArrowRoute[];
};

/** An arrow's route and label, relative to its parent box. */
export type ArrowRoute = { arrow: Arrow; points: Vec[]; label: { at: Vec; caption: Caption } | null };

/** Pixels between a state's border and its caption. */
export const INSET = { x: 10, y: 6 };

/** Pixels between a state's border and the states inside it. */
export const PADDING = 10;
/** The pixels that a state's list gets before its contents have been measured. */
export const LIST_WIDTH = 260;

/** A box just large enough for its caption, or a dot if it has none. */
export function leaf(subject: ChartBox["subject"], caption: Caption | null): ChartBox {
  const insetY = "kind" in subject || subject.history ? 4 : INSET.y;
  const width = caption ? caption.width + 2 * INSET.x : 10;
  const height = caption ? caption.height + 2 * insetY : 10;
  return { subject, at: { x: 0, y: 0 }, width, height, caption, boxes: [], lines: [] };
}

/** What is inside a state, laid out. */
export type Content = Pick<ChartBox, "width" | "height" | "boxes" | "lines">;

/** Puts a state's caption above its content, and a border round both. */
export function withBorder(state: ChartState, content: Content): ChartBox {
  const caption = stateCaption(state, Math.max(content.width, LIST_WIDTH));
  const shift = { x: PADDING, y: caption.height + INSET.y + PADDING };
  return {
    ...leaf(state, caption),
    width: Math.max(content.width, caption.width) + 2 * PADDING,
    height: shift.y + content.height + PADDING,
    boxes: content.boxes.map((box) => ({ ...box, at: add(box.at, shift) })),
    lines: content.lines.map(({ arrow, points, label }) => ({
      arrow,
      points: points.map((point) => add(point, shift)),
      label: label && { ...label, at: add(label.at, shift) },
    })),
  };
}
