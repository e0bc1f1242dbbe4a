import { InputError } from "../../model/input-error.ts";
import { type FileKind, kindOfFile, KINDS } from "../file-kinds.ts";
import { decodeText } from "../text.ts";
import type { GridMap } from "./grid-map.ts";
import type { ReadLinked } from "./linked-files.ts";
import { parseObj } from "./mesh/obj.ts";
import { readMovingAi } from "./moving-ai.ts";
import { checkOptions, type MapKind, type MapOptions } from "./options.ts";

type Format = {
  ending: RegExp;
  kind: MapKind;
  /** What its own files look like. */
  own: FileKind[];
  read(bytes: Uint8Array, options: MapOptions, readLinked: ReadLinked): Promise<GridMap> | GridMap;
};

// The XML, glTF and mesh libraries load only when they are needed.
const FORMATS: Format[] = [
  {
    ending: /\.map$/i,
    kind: "grid",
    own: [KINDS.movingAi],
    read: (bytes, options) => readMovingAi(decodeText(bytes), options),
  },
  {
    ending: /\.(tmx|tmj|json|xml)$/i,
    kind: "tiled",
    own: [KINDS.tiled],
    read: async (bytes, options, readLinked) =>
      (await import("./tiled/read.ts")).loadTiled(decodeText(bytes), options, readLinked),
  },
  {
    ending: /\.obj$/i,
    kind: "mesh",
    own: [KINDS.obj],
    read: async (bytes, options) =>
      (await import("./mesh/read.ts")).readMesh(parseObj(decodeText(bytes)), options),
  },
  {
    ending: /\.(gltf|glb)$/i,
    kind: "mesh",
    own: [KINDS.gltf, KINDS.glb],
    async read(bytes, options, readLinked) {
      const mesh = await (await import("./mesh/gltf.ts")).parseGltf(bytes, readLinked);
      return (await import("./mesh/read.ts")).readMesh(mesh, options);
    },
  },
];

/** Reads a map in the format that its name ends in. A file of another kind is named as such. */
export async function readMap(
  name: string,
  bytes: Uint8Array,
  readLinked: ReadLinked,
  options: unknown = {},
): Promise<GridMap> {
  const format = FORMATS.find(({ ending }) => ending.test(name));
  const checked = format ? checkOptions(options, format.kind) : {};
  try {
    if (!format) {
      throw new InputError(
        "A map's name must end in .map (Moving AI), .tmx, .tmj or .json (Tiled), or .glb, .gltf or .obj (a mesh)",
      );
    }
    if (bytes.every((byte) => byte <= 32)) throw new InputError("The file is empty");
    return await format.read(bytes, checked, readLinked);
  } catch (error) {
    const kind = error instanceof InputError ? kindOfFile(bytes) : undefined;
    throw kind && !format?.own.includes(kind) ? new InputError(`This is ${kind.name}: ${kind.fix}`) : error;
  }
}
