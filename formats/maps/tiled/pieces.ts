import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { checkSize } from "../grid-map.ts";
import type { Links } from "./links.ts";
import {
  nameOf,
  type Properties,
  type TiledChunk,
  type TiledLayer,
  type TiledMap,
  type TiledObject,
  tileNumber,
} from "./schema.ts";
import { readTiles } from "./tile-data.ts";
import { type FindTile, hasShape, type Tile, tileFinder } from "./tiles.ts";

/** Cells of all the tile layers that are read, and different tiles in one. */
const MAX_TILES = 64 * 2 ** 20;
const MAX_DIFFERENT = 2 ** 20;

/** An object, or all the cells of a layer that hold the same tile the same way round. */
export type Piece = {
  /** With the bits that flip it. 0 for an object that is not a tile. */
  gid: number;
  tile: Tile | undefined;
  object?: TiledObject;
  /** An object's own properties, and its template's. */
  owners: Properties[];
  count: number;
};

/** What a layer holds. */
export type Content = { pieces: Piece[]; chunks: (TiledChunk & { gids: Uint32Array })[] };

/** A layer's tiles as chunks. */
export function chunksOf(layer: TiledLayer, map: TiledMap): TiledChunk[] {
  if (layer.type !== "tilelayer") return [];
  const { width = map.width, height = map.height, data = [] } = layer;
  return layer.chunks ?? (map.infinite && data.length === 0 ? [] : [{ x: 0, y: 0, width, height, data }]);
}

/** Reads each layer once, when it is first asked for. */
export function contentReader(
  map: TiledMap,
  links: Links,
  isSolid: (shape: TiledObject) => boolean,
): (layer: TiledLayer) => Content {
  const findTile = tileFinder(links.tilesets, isSolid);
  const templates = new Map(
    [...links.templates].map(([path, { object, tileset }]) => [
      path,
      { object, findTile: tileFinder(tileset ? [tileset] : [], isSolid) },
    ]),
  );

  function objectPiece(own: TiledObject): Piece[] {
    const template = own.template === undefined ? undefined : templates.get(own.template);
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const object: TiledObject = template ? { ...template.object, ...Object.fromEntries(given) } : own;
    if (!hasShape(object) && (template || own.template === undefined)) return [];
    const { gid = 0 } = object;
    const tile =
      gid === 0 ? undefined : template && own.gid === undefined ? template.findTile(gid) : findTile(gid);
    return [{ gid, tile, object, owners: [own.properties, template?.object.properties ?? []], count: 1 }];
  }

  const contents = new Map<TiledLayer, Content>();
  let cells = 0;
  function read(layer: TiledLayer): Content {
    if (layer.type !== "tilelayer") return { pieces: (layer.objects ?? []).flatMap(objectPiece), chunks: [] };
    const chunks = chunksOf(layer, map).map((chunk) => {
      checkSize(chunk.width, chunk.height);
      if ((cells += chunk.width * chunk.height) > MAX_TILES) {
        throw new InputError(`The tile layers are past the limit of ${MAX_TILES} cells in all`);
      }
      return { ...chunk, gids: readTiles(chunk, layer) };
    });
    return { pieces: tilePieces(layer, chunks, findTile), chunks };
  }
  return (layer) => contents.get(layer) ?? (contents.set(layer, read(layer)).get(layer) as Content);
}

/** Refuses an object whose shape is in a template that is missing. */
export function checkTemplateFound({ object }: Piece, { templates }: Links): void {
  if (object?.template === undefined || templates.has(object.template)) return;
  throw new InputError(
    `Object ${object.id ?? "?"} takes its shape from the template ${quote(object.template)}, which is missing: supply it, or export with "Detach templates"`,
  );
}

function tilePieces(layer: TiledLayer, chunks: Content["chunks"], findTile: FindTile): Piece[] {
  const pieces = new Map<number, Piece>();
  let last: Piece | undefined;
  for (const { gids } of chunks) {
    for (let cell = 0; cell < gids.length; cell++) {
      const gid = gids[cell];
      if (tileNumber(gid) === 0) continue;
      if (last?.gid !== gid) last = pieces.get(gid);
      if (!last) pieces.set(gid, (last = { gid, tile: findTile(gid), owners: [], count: 0 }));
      last.count++;
      if (pieces.size > MAX_DIFFERENT) {
        throw new InputError(`Layer ${nameOf(layer)} is past the limit of ${MAX_DIFFERENT} different tiles`);
      }
    }
  }
  return [...pieces.values()];
}
