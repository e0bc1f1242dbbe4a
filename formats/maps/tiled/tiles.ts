import type { Vec } from "../../../model/vec.ts";
import { type Properties, type TiledObject, tileNumber, type Tileset } from "./schema.ts";

/** What a tileset says of one tile. */
export type Tile = {
  tileset: Tileset;
  /** Pixels. Unknown if its tileset is missing. */
  size: Vec | undefined;
  properties: Properties;
  /** Its collision shapes. */
  shapes: TiledObject[];
};

/** Finds a tile by its number in a map or a template. Tiles that their tileset says nothing of are one object. */
export type FindTile = (gid: number) => Tile | undefined;

/** Whether an object has any extent. Points and text have none. */
export const hasShape = ({ point, text, polygon, polyline, width, height, gid }: TiledObject): boolean =>
  !point && text === undefined && Boolean((polygon ?? polyline)?.length ?? (width || height || gid));

/** `isSolid` says which of the objects that are drawn on a tile are collision shapes. */
export function tileFinder(tilesets: Tileset[], isSolid: (shape: TiledObject) => boolean): FindTile {
  const found = new Map<Tileset, { plain: Tile; described: Map<number, Tile> }>();
  return (gid) => {
    const tileset = tilesets.findLast(({ firstgid }) => firstgid <= tileNumber(gid));
    if (!tileset) return undefined;
    const tiles = found.get(tileset) ?? describe(tileset, isSolid);
    found.set(tileset, tiles);
    return tiles.described.get(tileNumber(gid) - tileset.firstgid) ?? tiles.plain;
  };
}

function describe(
  tileset: Tileset,
  isSolid: (shape: TiledObject) => boolean,
): { plain: Tile; described: Map<number, Tile> } {
  const sizeOf = (x = tileset.tilewidth, y = tileset.tileheight): Vec | undefined =>
    x && y ? { x, y } : undefined;
  const described = new Map<number, Tile>();
  for (const own of [...tileset.tileproperties, ...tileset.tiles]) {
    described.set(own.id, {
      tileset,
      size: sizeOf(own.width ?? own.imagewidth, own.height ?? own.imageheight),
      properties: own.properties.length > 0 ? own.properties : (described.get(own.id)?.properties ?? []),
      shapes: own.objectgroup?.objects.filter((shape) => hasShape(shape) && isSolid(shape)) ?? [],
    });
  }
  return { plain: { tileset, size: sizeOf(), properties: [], shapes: [] }, described };
}
