import { realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type GridTerrain, gridTerrain } from "../../index.ts";
import type { ReadLinked } from "../../formats/maps/linked-files.ts";
import type { MapOptions } from "../../formats/maps/options.ts";
import { readMap } from "../../formats/maps/read-map.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/text.ts";
import { readFile } from "./read-file.ts";

export type { MapOptions };

/** Terrain from a Moving AI grid (.map), a Tiled map (.tmx, .tmj, .json) or a mesh (.glb, .gltf, .obj). */
export async function loadMap(file: string | URL, options?: MapOptions): Promise<GridTerrain> {
  const path = file instanceof URL && file.protocol === "file:" ? fileURLToPath(file) : file;
  if (typeof path !== "string") throw new InputError("loadMap needs the path of a map file");
  return readFile(path, async (bytes) => {
    const { rows, ...placing } = await readMap(path, bytes, linkedReader(dirname(path)), options);
    return gridTerrain(rows, placing);
  });
}

function linkedReader(folder: string): ReadLinked {
  let bytes = 0;
  return async (name, rule) => {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => undefined);
    // A pipe or a device might never end.
    if (!stats?.isFile()) return undefined;
    const way = rule?.staysInFolder ? relative(await realpath(folder), await realpath(path)) : "";
    if (way.startsWith(`..${sep}`) || isAbsolute(way)) {
      throw new InputError(
        `${quote(name)} is a link to a file outside the map's folder: put a copy in its place`,
      );
    }
    if ((bytes += stats.size) > LIMITS.fileBytes) {
      throw new InputError(
        `The files that the map names are larger than the limit of ${LIMITS.fileBytes >> 20} MiB in all`,
      );
    }
    return readFile(path, (content) => content);
  };
}
