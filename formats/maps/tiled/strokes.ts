import { InputError } from "../../../model/input-error.ts";
import { add, type Vec } from "../../../model/vec.ts";
import type { Level } from "./choose-walls.ts";
import { cellOutlines, moved, objectOutlines, type Outline, shiftOf } from "./outlines.ts";
import { checkTemplateFound, type Content, type Piece } from "./pieces.ts";
import type { TiledLayer } from "./schema.ts";

/** A piece, and the number that its cells are to hold: see `CELL_CHARACTERS`. */
export type Fill = { layer: TiledLayer; piece: Piece; value: number };

export const WALL = 1;

/** What to draw for one layer, in tiles. */
export type Stroke = {
  /** Objects, from the map's (0, 0). */
  objects: { outline: Outline; value: number }[];
  /** By gid. A tile with no `outlines` fills its cell. */
  tiles: Map<number, { outlines: Outline[] | undefined; value: number }>;
  chunks: Content["chunks"];
  shift: Vec;
};

const MAX_CORNERS = 4_000_000;

/** A stroke for each layer that has fills, from the bottom layer up. */
export function strokesOf({ map, links, contentOf, usesShapes }: Level, fills: Fill[]): Stroke[] {
  const strokes = new Map<TiledLayer, Stroke>();
  let corners = 0;
  for (const { layer, piece, value } of fills) {
    checkTemplateFound(piece, links);
    const stroke: Stroke = strokes.get(layer) ?? {
      objects: [],
      tiles: new Map(),
      chunks: contentOf(layer).chunks,
      shift: shiftOf(layer, map),
    };
    strokes.set(layer, stroke);
    const { gid, tile, object } = piece;
    const isShaped = value === WALL && tile !== undefined && usesShapes(piece);
    const outlines = object
      ? objectOutlines(piece, object, map)
      : isShaped
        ? cellOutlines(gid, tile, map)
        : undefined;
    for (const outline of outlines ?? []) {
      if ((corners += outline.corners.length) > MAX_CORNERS) throw tooMuchToDraw();
      if (object)
        stroke.objects.push({ outline: moved(outline, (corner) => add(corner, stroke.shift)), value });
    }
    if (!object) stroke.tiles.set(gid, { outlines, value });
  }
  return map.layers.flatMap((layer) => strokes.get(layer) ?? []);
}

/** Whether anything in a stroke is other than a whole tile. */
export const hasShapes = ({ objects, tiles }: Stroke): boolean =>
  objects.length > 0 || [...tiles.values()].some(({ outlines }) => outlines);

export const tooMuchToDraw = (): InputError =>
  new InputError(
    "The map's shapes are past the limit of what can be drawn: paint them as a tile layer, or lower cellsPerTile",
  );
