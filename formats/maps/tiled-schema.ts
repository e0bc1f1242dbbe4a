import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";

const coordinate = z.number().min(-1e9).max(1e9);
const offset = coordinate.default(0);
const count = z.int().min(0);
const points = z.array(z.object({ x: coordinate, y: coordinate })).optional();
// Tiles are checked as they are read, and only for the layers that block.
const data = z.custom<string | ArrayLike<unknown>>(
  (value) => typeof value === "string" || Array.isArray(value),
  "expected a list of tiles, or base64 text",
);

const object = z.object({
  id: z.number().optional(),
  x: offset,
  y: offset,
  width: offset,
  height: offset,
  rotation: offset,
  gid: count.optional(),
  ellipse: z.boolean().optional(),
  point: z.boolean().optional(),
  text: z.unknown().optional(),
  template: z.string().optional(),
  polygon: points,
  polyline: points,
});

const chunk = z.object({ x: coordinate.int(), y: coordinate.int(), width: count, height: count, data });

const layer = z.object({
  type: z.enum(["tilelayer", "objectgroup", "imagelayer", "group"]),
  name: z.string().default(""),
  offsetx: offset,
  offsety: offset,
  width: count.optional(),
  height: count.optional(),
  encoding: z.enum(["csv", "base64"]).optional(),
  compression: z.string().optional(),
  data: data.optional(),
  chunks: z.array(chunk).optional(),
  objects: z.array(object).optional(),
  // Groups are opened one at a time, so that their depth can be limited.
  layers: z.array(z.unknown()).optional(),
});

const map = z.object({
  layers: z.array(z.unknown()),
  orientation: z.string().default("orthogonal"),
  infinite: z.boolean().default(false),
  width: count,
  height: count,
  tilewidth: z.number().min(1),
  tileheight: z.number().min(1),
  tilesets: z
    .array(z.object({ firstgid: count.default(1), objectalignment: z.string().optional() }))
    .default([]),
});

/** The parts of a Tiled map that decide where its walls are, as its JSON format names them. */
export type TiledMap = Omit<z.infer<typeof map>, "layers"> & { layers: TiledLayer[] };
/** A tile or object layer, out of its groups: `path` holds their names and its own, and its offset includes theirs. */
export type TiledLayer = z.infer<typeof layer> & { path: string[] };
export type TiledChunk = z.infer<typeof chunk>;
export type TiledObject = z.infer<typeof object>;

/** A tile's number, without the bits that flip and turn it. */
export const tileNumber = (gid: number): number => gid & 0x0fffffff;

/** How deep groups may nest. */
export const MAX_GROUP_DEPTH = 32;

/** Checks a map in the shape of Tiled's JSON. */
export function checkTiled(document: unknown): TiledMap {
  const checked = check(map, document, []);
  return { ...checked, layers: flatten(checked.layers, { path: [], offsetx: 0, offsety: 0 }, []) };
}

function flatten(
  layers: unknown[],
  group: Pick<TiledLayer, "path" | "offsetx" | "offsety">,
  field: PropertyKey[],
): TiledLayer[] {
  if (group.path.length > MAX_GROUP_DEPTH)
    throw new InputError(`Groups nest past the limit of ${MAX_GROUP_DEPTH}`);
  return layers.flatMap((unchecked, index) => {
    const here = [...field, "layers", index];
    const own = check(layer, unchecked, here);
    const placed = {
      ...own,
      path: [...group.path, own.name],
      offsetx: group.offsetx + own.offsetx,
      offsety: group.offsety + own.offsety,
    };
    if (own.type === "group") return flatten(own.layers ?? [], placed, here);
    return own.type === "imagelayer" ? [] : [placed];
  });
}

function check<T>(schema: z.ZodType<T>, value: unknown, field: PropertyKey[]): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const where = [...field, ...path].join(".") || "the top level";
  throw new InputError(`This is not a map as Tiled saves it. At ${where}: ${printable(message)}`);
}
