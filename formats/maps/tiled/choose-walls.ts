import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import type { TiledOptions } from "../options.ts";
import {
  askForLayer,
  COLLISION_NAMES,
  layersNamed,
  listLayers,
  matching,
  WALL_NAMES,
} from "./layer-names.ts";
import type { Links } from "./links.ts";
import type { Content, Piece } from "./pieces.ts";
import type { ReadMark } from "./properties.ts";
import type { TiledLayer, TiledMap } from "./schema.ts";

/** A map with its files, and the means to read it. */
export type Level = {
  map: TiledMap;
  links: Links;
  contentOf: (layer: TiledLayer) => Content;
  markOf: ReadMark;
  /** Whether a piece blocks only where its tile's collision shapes are. */
  usesShapes: (piece: Piece) => boolean;
};

/** A piece that blocks, and why, in words that follow "by". */
export type Wall = { layer: TiledLayer; piece: Piece; reason: string };

export const listOf = (names: string | readonly string[] | undefined): readonly string[] | undefined =>
  typeof names === "string" ? [names] : names;

/** What blocks. The options decide if they are given, and otherwise what the map itself says. */
export function chooseWalls(level: Level, options: TiledOptions): Wall[] {
  const { layers } = level.map;
  if (layers.length === 0) throw new InputError("The map has no tile or object layers");
  const { layer, property, tileShapes } = options;
  if (layer === undefined && property === undefined) return distinct(wallsByMap(level, tileShapes));
  if (property !== undefined || tileShapes) checkNoneMissing(level);
  const named = (listOf(layer) ?? []).flatMap((name) => layersNamed(layers, name));
  const marked = property === undefined ? [] : [...markedLayers(level), ...markedPieces(level)];
  if (property !== undefined && marked.length === 0) {
    throw new InputError(
      `Nothing in the map has ${listOf(property)?.map(quote).join(" or ")} set to true: check the property option`,
    );
  }
  return distinct([
    ...wholeLayers(level, named, "the layer option"),
    ...marked,
    ...(tileShapes ? shapedTiles(level) : []),
  ]);
}

function wallsByMap(level: Level, tileShapes: boolean | undefined): Wall[] {
  const { layers } = level.map;
  const byLayer = markedLayers(level);
  const collision = layersByName(level, COLLISION_NAMES);
  if (collision.length === 0 || tileShapes) checkNoneMissing(level);
  const byPiece = markedPieces(level);
  const sure = [...byLayer, ...wholeLayers(level, collision, "its name"), ...byPiece];
  // One fixed object, such as a door, does not show that the map's author marks all that blocks.
  const usesProperties = byLayer.length > 0 || byPiece.some(({ piece }) => !level.markOf(piece.owners));
  const walls = usesProperties || collision.length > 0 ? [] : layersByName(level, WALL_NAMES);

  // Where layers are marked as solid, shapes only refine their tiles, as in Excalibur.
  const taken = new Set(sure.map(({ piece }) => piece));
  const shaped =
    byLayer.length > 0 && !tileShapes ? [] : shapedTiles(level).filter(({ piece }) => !taken.has(piece));
  // Where a layer of walls has tiles with shapes, those are what blocks in it, as in Phaser.
  const isDrawn = shaped.some(({ layer }) => walls.includes(layer));
  const named = isDrawn && tileShapes === undefined ? [] : walls;
  if (shaped.length > 0 && tileShapes === undefined && collision.length + named.length > 0) {
    const [whole, others] = [[...collision, ...named], [...new Set(shaped.map(({ layer }) => layer))]].map(
      listLayers,
    );
    throw new InputError(
      `It is unclear what blocks: ${whole} is named for it, but tiles in ${others} have collision shapes. Set the option tileShapes to true for both, or layer to ${whole} for that alone`,
    );
  }
  const all = [...sure, ...wholeLayers(level, named, "its name"), ...shaped];
  const hasEmptyLayer = layers.some(({ path }) =>
    path.some((name) => COLLISION_NAMES.test(name) || WALL_NAMES.test(name)),
  );
  if (all.length === 0 && !hasEmptyLayer) throw askForLayer("It is unclear which layer blocks", layers);
  return all;
}

/** The one layer or group with such a name that holds anything, and that no property speaks for. */
function layersByName({ map, contentOf, markOf }: Level, names: RegExp): TiledLayer[] {
  const unmarked = map.layers.filter((layer) => !markOf(layer.inherited));
  const found = matching(unmarked, (name) => names.test(name)).filter((group) =>
    group.some((layer) => contentOf(layer).pieces.length > 0),
  );
  if (found.length > 1) throw askForLayer("It is unclear which layer blocks", map.layers);
  return found[0] ?? [];
}

/** All that some layers hold, but for objects whose own property says that they do not block. */
const wholeLayers = ({ contentOf, markOf }: Level, layers: TiledLayer[], reason: string): Wall[] =>
  layers.flatMap((layer) =>
    contentOf(layer).pieces.flatMap((piece) =>
      markOf(piece.owners)?.blocks === false ? [] : [{ layer, piece, reason }],
    ),
  );

const markedLayers = (level: Level): Wall[] =>
  level.map.layers.flatMap((layer) => {
    const mark = level.markOf(layer.inherited);
    return mark?.blocks ? wholeLayers(level, [layer], `its property ${quote(mark.property)}`) : [];
  });

function markedPieces(level: Level): Wall[] {
  const { markOf } = level;
  return piecesWhere(
    level,
    ({ properties }) => markOf([properties])?.blocks === true,
    ({ owners, tile }, isOpenLayer) => {
      const mark = markOf(owners) ?? (isOpenLayer ? undefined : markOf([tile?.properties ?? []]));
      return mark?.blocks ? `their property ${quote(mark.property)}` : undefined;
    },
  );
}

function shapedTiles(level: Level): Wall[] {
  return piecesWhere(
    level,
    ({ objectgroup }) => Boolean(objectgroup?.objects.length),
    ({ owners, tile }, isOpenLayer) =>
      tile?.shapes.length && !isOpenLayer && level.markOf([...owners, tile.properties])?.blocks !== false
        ? "their collision shapes"
        : undefined,
  );
}

/** The pieces that have a reason to block. Tile layers are unpacked only if some tileset has a tile that `mayBlock`. */
function piecesWhere(
  { map, links, contentOf, markOf }: Level,
  mayBlock: (tile: Links["tilesets"][number]["tiles"][number]) => boolean,
  reasonOf: (piece: Piece, isOpenLayer: boolean) => string | undefined,
): Wall[] {
  const readsTiles = links.tilesets.some(
    ({ tiles, tileproperties }) => tiles.some(mayBlock) || tileproperties.some(mayBlock),
  );
  return map.layers.flatMap((layer) => {
    if (layer.type === "tilelayer" && !readsTiles) return [];
    const isOpenLayer = markOf(layer.inherited)?.blocks === false;
    return contentOf(layer).pieces.flatMap((piece) => {
      const reason = reasonOf(piece, isOpenLayer);
      return reason === undefined ? [] : [{ layer, piece, reason }];
    });
  });
}

function checkNoneMissing({ links: { missing } }: Level): void {
  if (missing.length === 0) return;
  throw new InputError(
    `The file ${quote(missing[0])} is missing, and it may say what blocks: supply it, embed it in the map, or set only the layer option`,
  );
}

/** Each piece with the first reason that it has. */
function distinct(walls: Wall[]): Wall[] {
  const seen = new Set<Piece>();
  return walls.filter(({ piece }) => !seen.has(piece) && seen.add(piece));
}
