import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";
import { decodeText } from "../text.ts";
import type { GridMap } from "./grid-map.ts";
import { readMovingAi } from "./moving-ai.ts";
import { parseObj } from "./obj.ts";
import { parseTiledJson, readTiled } from "./tiled.ts";

/** How to read a map. */
export type MapOptions = {
  /** Metres along a cell or tile: 1 by default. For a mesh, how finely it is sampled. */
  cellSize?: number;
  /** The Tiled layer, group or layers that block. By default, the one whose name says so. */
  layer?: string | readonly string[];
};

const optionsSchema = z.strictObject(
  {
    cellSize: z.number("cellSize must be a number of metres above 0").positive().optional(),
    layer: z
      .union([z.string(), z.array(z.string()).min(1)], "layer must be a layer's name, or a list of names")
      .optional(),
  },
  {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `A map has no option ${quote(issue.keys[0])}: use cellSize or layer`
        : "A map's options must be an object, such as { cellSize: 1 }",
  },
);

/** Reads a map in the format that its name ends in. The XML and mesh libraries load only when they are needed. */
export async function readMap(name: string, bytes: Uint8Array, options: MapOptions = {}): Promise<GridMap> {
  const checked = optionsSchema.safeParse(options);
  if (!checked.success) throw new InputError(checked.error.issues[0].message);
  const { cellSize, layer } = checked.data;
  const layers = typeof layer === "string" ? [layer] : layer;
  const format = /\.(map|obj|tmx|tmj|json|xml)$/.exec(name.toLowerCase())?.[1];
  if (!format) {
    throw new InputError(
      "A map's name must end in .map (Moving AI), .tmx, .tmj or .json (Tiled), or .obj (a mesh)",
    );
  }
  if (layers && (format === "map" || format === "obj")) {
    throw new InputError("Only Tiled maps have layers: leave out the layer option");
  }
  const text = decodeText(bytes);
  if (text.trim() === "") throw new InputError("The file is empty");
  switch (format) {
    case "map":
      return readMovingAi(text, cellSize);
    case "obj":
      return (await import("./mesh.ts")).readMesh(parseObj(text), cellSize);
    case "tmx":
    case "xml":
      return readTiled((await import("./tmx.ts")).parseTmx(text), cellSize, layers);
    default:
      return readTiled(parseTiledJson(text), cellSize, layers);
  }
}
