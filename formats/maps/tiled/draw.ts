import { InputError } from "../../../model/input-error.ts";
import { LIMITS } from "../../../model/limits.ts";
import { add, type Vec } from "../../../model/vec.ts";
import { checkSize } from "../grid-map.ts";
import type { TiledOptions } from "../options.ts";
import { Canvas, halved } from "./canvas.ts";
import { shiftOf } from "./outlines.ts";
import { chunksOf } from "./pieces.ts";
import type { TiledMap } from "./schema.ts";
import { hasShapes, type Stroke } from "./strokes.ts";

/** Metres along the cells that shapes are drawn on, where the map then has no more than `USUAL_CELLS`. */
const FINE_CELL = 0.125;
const USUAL_CELLS = 2_048 * 2_048;
const LEAST_CELL = 0.05;

/** Tiles, counted from the map's own (0, 0). */
type Area = { x: number; y: number; width: number; height: number };

export type Drawing = { cells: Uint8Array; width: number; cellSize: number; origin: Vec };

/** Draws strokes on the coarsest cells that lose nothing, so a map of whole tiles has one cell for each. */
export function draw(map: TiledMap, strokes: Stroke[], options: TiledOptions): Drawing {
  const { cellSize: tileWidth = 1, tileHeight = tileWidth } = options;
  const area = map.infinite ? extent(map, strokes) : { x: 0, y: 0, width: map.width, height: map.height };
  if (area.width <= 0 || area.height <= 0) throw new InputError("The map is empty: it has no cells");
  const aspect = tileHeight / tileWidth;
  const sizeAt = (split: number): [number, number] => [
    area.width * split,
    Math.max(1, Math.round(area.height * aspect * split)),
  ];
  const isWhole =
    Number.isInteger(aspect) &&
    strokes.every(
      (stroke) => !hasShapes(stroke) && Number.isInteger(stroke.shift.x) && Number.isInteger(stroke.shift.y),
    );
  const maySplit = (split: number): boolean => {
    const [width, height] = sizeAt(2 * split);
    if (Math.max(width, height) > LIMITS.gridSide || tileWidth / (2 * split) < LEAST_CELL) return false;
    // A tile that is less than a cell high could fall between two rows.
    if (aspect * split < 1) return true;
    return options.cellsPerTile
      ? split < options.cellsPerTile
      : tileWidth / split > FINE_CELL && width * height <= USUAL_CELLS;
  };
  let split = 1;
  while (!isWhole && maySplit(split)) split *= 2;
  if (aspect * split < 1)
    throw new InputError(
      "The map has too many tiles to draw them so oblong: set tileHeight nearer to cellSize",
    );
  checkSize(...sizeAt(split));

  const canvas = new Canvas(area, { x: split, y: aspect * split }, ...sizeAt(split));
  for (const stroke of strokes) canvas.paint(stroke);
  let { cells } = canvas;
  for (let half; split > 1 && (half = halved(cells, area.width * split)); split /= 2) cells = half;
  return {
    cells,
    width: area.width * split,
    cellSize: tileWidth / split,
    origin: { x: area.x * tileWidth, y: area.y * tileHeight },
  };
}

/** An infinite map ends where the chunks of all its layers, and the objects that are drawn, do. */
function extent(map: TiledMap, strokes: Stroke[]): Area {
  const corners = [
    ...map.layers.flatMap((layer) => {
      const shift = shiftOf(layer, map);
      return chunksOf(layer, map).flatMap((chunk) => {
        const least = add(chunk, { x: Math.round(shift.x), y: Math.round(shift.y) });
        return [least, add(least, { x: chunk.width, y: chunk.height })];
      });
    }),
    ...strokes.flatMap(({ objects }) => objects.flatMap(({ outline }) => outline.corners)),
  ];
  const [x, y] = (["x", "y"] as const).map((axis) => ({
    low: Math.floor(corners.reduce((low, corner) => Math.min(low, corner[axis]), Infinity)),
    high: Math.ceil(corners.reduce((high, corner) => Math.max(high, corner[axis]), -Infinity)),
  }));
  return { x: x.low, y: y.low, width: x.high - x.low, height: y.high - y.low };
}
