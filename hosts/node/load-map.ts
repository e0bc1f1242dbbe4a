import { fileURLToPath } from "node:url";
import { type GridTerrain, gridTerrain } from "../../index.ts";
import { type MapOptions, readMap } from "../../formats/maps/read-map.ts";
import { InputError } from "../../model/input-error.ts";
import { readFile } from "./read-file.ts";

export type { MapOptions };

/** Terrain from a Moving AI grid (.map), a Tiled map (.tmx, .tmj, .json) or a Wavefront mesh (.obj). */
export async function loadMap(file: string | URL, options?: MapOptions): Promise<GridTerrain> {
  const path = file instanceof URL && file.protocol === "file:" ? fileURLToPath(file) : file;
  if (typeof path !== "string") throw new InputError("loadMap needs the path of a map file");
  return readFile(path, async (bytes) => {
    const { rows, ...placing } = await readMap(path, bytes, options);
    return gridTerrain(rows, placing);
  });
}
