import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { printable, quote } from "../../model/text.ts";
import { add, type Vec } from "../../model/vec.ts";
import { checkSize, type GridMap, toRows } from "./grid-map.ts";
import { blockingLayers } from "./tiled-layers.ts";
import { cover, type ObjectOutline, outline } from "./tiled-objects.ts";
import { checkTiled, type TiledChunk, type TiledLayer, type TiledMap } from "./tiled-schema.ts";
import { readTiles } from "./tiled-tiles.ts";

/** Cells, counted from the map's own (0, 0). */
type Area = { x: number; y: number; width: number; height: number };

/** Rows that the edges of all objects may cross, and cells that they may cover, overlaps counted. */
const MAX_EDGE_ROWS = 8_000_000;
const MAX_COVERED = 64 * LIMITS.gridSide * LIMITS.gridSide;

/** The document in a Tiled JSON file. */
export function parseTiledJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`The JSON is cut short or damaged: ${printable((error as Error).message)}`);
  }
}

/** A Tiled map, in the shape of its JSON format, with one cell for each tile. */
export function readTiled(document: unknown, cellSize = 1, layerNames?: string[]): GridMap {
  const map = checkTiled(document);
  if (map.orientation !== "orthogonal" && map.orientation !== "isometric") {
    throw new InputError(
      `The map is ${quote(map.orientation)}: only orthogonal and isometric maps are square grids`,
    );
  }
  if (!map.infinite) checkSize(map.width, map.height);
  const layers = blockingLayers(map.layers, layerNames);
  const outlines = layers.flatMap((layer) =>
    (layer.objects ?? []).flatMap((object) => outline(object, map, shiftOf(layer, map)) ?? []),
  );
  const area = map.infinite ? extent(map, outlines) : { x: 0, y: 0, width: map.width, height: map.height };
  if (area.width <= 0 || area.height <= 0) throw new InputError("The map is empty: it has no cells");
  checkSize(area.width, area.height);
  const blocked = new Uint8Array(area.width * area.height);
  blockTiles(blocked, area, layers, map);
  blockObjects(blocked, area, outlines);
  if (!blocked.includes(0)) {
    const names = layers.slice(0, 5).map(({ path }) => quote(path.join("/")));
    throw new InputError(
      `The map has no walkable ground, as ${names.join(", ")} covers every cell: set the layer option to the layer of walls`,
    );
  }
  return {
    rows: toRows(blocked, area.width),
    cellSize,
    origin: { x: area.x * cellSize, y: area.y * cellSize },
  };
}

/** A layer's offset in cells. Tiled gives it in pixels on the screen. */
function shiftOf({ offsetx, offsety }: TiledLayer, map: TiledMap): Vec {
  const x = offsetx / map.tilewidth;
  const y = offsety / map.tileheight;
  return map.orientation === "isometric" ? { x: y + x, y: y - x } : { x, y };
}

/** A layer's tiles as chunks, moved by its offset to the nearest cell. */
function chunksOf(layer: TiledLayer, map: TiledMap): TiledChunk[] {
  if (layer.type !== "tilelayer") return [];
  const { width = map.width, height = map.height, data = [] } = layer;
  const chunks =
    layer.chunks ?? (map.infinite && data.length === 0 ? [] : [{ x: 0, y: 0, width, height, data }]);
  const { x, y } = shiftOf(layer, map);
  return chunks.map((chunk) => ({ ...chunk, x: chunk.x + Math.round(x), y: chunk.y + Math.round(y) }));
}

/** An infinite map ends where the chunks of all its layers, and the objects that block, do. */
function extent(map: TiledMap, outlines: ObjectOutline[]): Area {
  const chunks = map.layers.flatMap((layer) => chunksOf(layer, map));
  const corners = [
    ...chunks.flatMap((chunk) => [chunk, add(chunk, { x: chunk.width, y: chunk.height })]),
    ...outlines.flatMap((one) => one.corners),
  ];
  const [x, y] = (["x", "y"] as const).map((axis) => ({
    low: Math.floor(corners.reduce((low, corner) => Math.min(low, corner[axis]), Infinity)),
    high: Math.ceil(corners.reduce((high, corner) => Math.max(high, corner[axis]), -Infinity)),
  }));
  return { x: x.low, y: y.low, width: x.high - x.low, height: y.high - y.low };
}

function blockTiles(blocked: Uint8Array, area: Area, layers: TiledLayer[], map: TiledMap): void {
  let bytes = 0;
  for (const layer of layers) {
    for (const chunk of chunksOf(layer, map)) {
      checkSize(chunk.width, chunk.height);
      bytes += chunk.width * chunk.height * 4;
      if (bytes > LIMITS.fileBytes) {
        throw new InputError(`The layers that block unpack past the limit of ${LIMITS.fileBytes >> 20} MiB`);
      }
      const tiles = readTiles(chunk, layer);
      for (let tile = 0; tile < tiles.length; tile++) {
        if (tiles[tile] === 0) continue;
        const column = chunk.x - area.x + (tile % chunk.width);
        const row = chunk.y - area.y + Math.floor(tile / chunk.width);
        if (column >= 0 && column < area.width && row >= 0 && row < area.height)
          blocked[row * area.width + column] = 1;
      }
    }
  }
}

function blockObjects(blocked: Uint8Array, { x, y, width, height }: Area, outlines: ObjectOutline[]): void {
  const tooMany = (): InputError =>
    new InputError(
      "The objects that block are past the limit of what can be drawn: paint them as a tile layer",
    );
  let edgeRows = 0;
  for (const { corners } of outlines) {
    corners.forEach(
      (corner, index) =>
        (edgeRows += Math.min(height, Math.abs(corner.y - (corners.at(index - 1) as Vec).y))),
    );
  }
  if (edgeRows > MAX_EDGE_ROWS) throw tooMany();
  let covered = 0;
  for (const { corners, isClosed } of outlines) {
    cover(
      { corners: corners.map((corner) => add(corner, { x: -x, y: -y })), isClosed },
      width,
      height,
      (row, from, to) => {
        blocked.fill(1, row * width + from, row * width + to);
        covered += Math.max(0, to - from);
        if (covered > MAX_COVERED) throw tooMany();
      },
    );
  }
}
