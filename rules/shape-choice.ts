import type { Definition } from "../model/definition.ts";

/** How a squad is to stand. */
export type ShapeChoice = {
  shape: string;
  /** Null leaves it to the shape. */
  files: number | null;
  /** The width that the squad was created with, until it takes another shape. */
  firstFiles: number | null;
  /** A spacing that was asked for, and for which shape. Null leaves it to the shape. */
  spacing: { metres: number; shape: string } | null;
};

/** What a request may ask of a new squad's shape. */
export type ShapeInit = { shape?: string; files?: number; spacing?: number };

/** A new squad's shape, width and spacing: as asked, or else as its definition says. */
export function firstShape(init: ShapeInit, definition: Definition | undefined): ShapeChoice {
  const shape = init.shape ?? definition?.shapes?.[0] ?? "line";
  const metres = init.spacing ?? definition?.spacing;
  const files = init.files ?? definition?.files ?? null;
  return {
    shape,
    files,
    firstFiles: files,
    spacing: metres === undefined ? null : { metres, shape },
  };
}

/** How a squad stands after a shape order. A width that an earlier order gave does not outlast it. */
export function withShape(
  now: ShapeChoice,
  { shape, files }: { shape: string; files?: number },
): ShapeChoice {
  const firstFiles = shape === now.shape ? now.firstFiles : null;
  return { shape, files: files ?? firstFiles, firstFiles, spacing: now.spacing };
}
