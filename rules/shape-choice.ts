import type { Definition } from "../model/definition.ts";
import type { Order } from "../model/orders.ts";

/** How a squad is to stand. */
export type ShapeChoice = {
  shape: string;
  /** Null leaves it to the shape. */
  files: number | null;
  /** A spacing that was asked for, and for which shape. Null leaves it to the shape. */
  spacing: { metres: number; shape: string } | null;
};

/** What a request may ask of a new squad's shape. */
export type ShapeInit = { shape?: string; files?: number; spacing?: number };

/** A new squad's shape, width and spacing: as asked, or else as its definition says. */
export function firstShape(init: ShapeInit, definition: Definition | undefined): ShapeChoice {
  const shape = init.shape ?? definition?.shapes?.[0] ?? "line";
  const metres = init.spacing ?? definition?.spacing;
  return {
    shape,
    files: init.files ?? definition?.files ?? null,
    spacing: metres === undefined ? null : { metres, shape },
  };
}

/** How a squad stands after an order. Its width is kept until it is given another, or another shape. */
export function shapeChoiceAfter(outline: ShapeChoice, order: Order): ShapeChoice {
  if (order.type === "move") return { ...outline, files: order.files ?? outline.files };
  if (order.type !== "shape") return outline;
  return {
    ...outline,
    shape: order.shape,
    files: order.files ?? (order.shape === outline.shape ? outline.files : null),
  };
}
