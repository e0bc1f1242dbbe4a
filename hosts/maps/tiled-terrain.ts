import { joinPaths } from "../../formats/maps/linked-files.ts";
import { checkOptions, type TiledOptions } from "../../formats/maps/options.ts";
import { readTiled } from "../../formats/maps/tiled/read.ts";
import { type GridTerrain, gridTerrain, InputError } from "../../index.ts";

/** Tilesets and templates by their paths from the map's folder, each as parsed JSON or as text. */
export type TiledFiles = Readonly<Record<string, object | string>>;

/** Terrain from a Tiled map: its parsed JSON, or the text of its JSON or TMX. */
export function tiledTerrain(
  map: object | string,
  options: TiledOptions = {},
  files: TiledFiles = {},
): GridTerrain {
  if (typeof files !== "object" || files === null || Symbol.iterator in files) {
    throw new InputError('files must be an object, such as { "tiles.tsx": text }');
  }
  const byPath = new Map(Object.entries(files).map(([path, content]) => [joinPaths("", path), content]));
  const { rows, ...placing } = readTiled(map, checkOptions(options, "tiled"), byPath);
  return gridTerrain(rows, placing);
}
