import * as z from "zod";
import { InputError } from "../../../model/input-error.ts";
import { printable, quote } from "../../../model/text.ts";

const coordinate = z.number().min(-1e9).max(1e9);
const offset = coordinate.default(0);
const count = z.int().min(0);
const point = z.object({ x: coordinate, y: coordinate });
// Tiles are checked as they are read, and only for the layers that matter.
const data = z.custom<string | ArrayLike<unknown>>(
  (value) => typeof value === "string" || Array.isArray(value),
  "expected a list of tiles, or base64 text",
);

/** Before Tiled 1.2, JSON had an object where it now has a list. */
const listed = <Item extends z.ZodType>(
  item: Item,
  toItem: (key: string, value: unknown) => unknown,
): z.ZodType<z.output<Item>[]> =>
  z
    .preprocess(
      (value) =>
        Array.isArray(value) ? value : Object.entries(value ?? {}).map(([key, own]) => toItem(key, own)),
      z.array(item),
    )
    .default([]);

const properties = listed(z.object({ name: z.string(), value: z.unknown().optional() }), (name, value) => ({
  name,
  value,
}));

// Nothing has a default, since what an object leaves out comes from its template.
const object = z
  .object({
    id: z.number(),
    x: coordinate,
    y: coordinate,
    width: coordinate,
    height: coordinate,
    rotation: coordinate,
    gid: count,
    ellipse: z.boolean(),
    capsule: z.boolean(),
    point: z.boolean(),
    text: z.unknown(),
    template: z.string(),
    polygon: z.array(point),
    polyline: z.array(point),
  })
  .partial()
  .extend({ properties });

const tile = z.object({
  id: count,
  imagewidth: coordinate.optional(),
  imageheight: coordinate.optional(),
  // The part of its image that it uses.
  width: coordinate.optional(),
  height: coordinate.optional(),
  properties,
  objectgroup: z.object({ objects: z.array(object).default([]) }).optional(),
});

const tileset = z.object({
  firstgid: count.default(1),
  source: z.string().optional(),
  tilewidth: coordinate.optional(),
  tileheight: coordinate.optional(),
  objectalignment: z.string().optional(),
  tilerendersize: z.string().optional(),
  fillmode: z.string().optional(),
  tileoffset: z.object({ x: offset, y: offset }).optional(),
  grid: z
    .object({ orientation: z.string().optional(), width: coordinate.min(1), height: coordinate.min(1) })
    .optional(),
  tiles: listed(tile, (id, own) => ({ ...(own as object), id: Number(id) })),
  tileproperties: listed(tile, (id, own) => ({ id: Number(id), properties: own })),
});

const tilesetFile = tileset.required({ tilewidth: true, tileheight: true });
const template = z.object({
  object,
  tileset: z.object({ firstgid: count.default(1), source: z.string() }).optional(),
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
  properties,
  // Groups are opened one at a time, so that their depth can be limited.
  layers: z.array(z.unknown()).optional(),
});

const map = z.object({
  layers: z.array(z.unknown()),
  orientation: z.string().default("orthogonal"),
  infinite: z.boolean().default(false),
  width: count,
  height: count,
  tilewidth: coordinate.min(1),
  tileheight: coordinate.min(1),
  tilesets: z.array(tileset).default([]),
});

/** The parts of a Tiled map that decide what its ground is, as its JSON format names them. */
export type TiledMap = Omit<z.infer<typeof map>, "layers"> & { layers: TiledLayer[] };
/** A tile or object layer, out of its groups: `path` holds their names and its own, and its offset includes theirs. */
export type TiledLayer = z.infer<typeof layer> & { path: string[]; inherited: Properties[] };
export type TiledChunk = z.infer<typeof chunk>;
export type TiledObject = z.infer<typeof object>;
export type Tileset = z.infer<typeof tileset>;
export type Template = z.infer<typeof template>;
export type Properties = z.infer<typeof properties>;

/** A tile's number, without the bits that flip and turn it. */
export const tileNumber = (gid: number): number => gid & 0x0fffffff;

/** A layer's path as a message shows it. */
export const nameOf = ({ path }: TiledLayer): string => quote(path.join("/"));

/** How deep groups may nest. */
export const MAX_GROUP_DEPTH = 32;
const MAX_LAYERS = 4_096;

/** Checks a map in the shape of Tiled's JSON. */
export function checkTiled(document: unknown): TiledMap {
  const checked = check(map, document, "map");
  const layers = flatten(checked.layers, { path: [], inherited: [], offsetx: 0, offsety: 0 }, []);
  if (layers.length > MAX_LAYERS) throw new InputError(`The map is past the limit of ${MAX_LAYERS} layers`);
  return { ...checked, layers };
}

export const checkTileset = (document: unknown): Tileset => check(tilesetFile, document, "tileset");
export const checkTemplate = (document: unknown): Template => check(template, document, "template");

function flatten(
  layers: unknown[],
  group: Pick<TiledLayer, "path" | "inherited" | "offsetx" | "offsety">,
  field: PropertyKey[],
): TiledLayer[] {
  if (group.path.length > MAX_GROUP_DEPTH)
    throw new InputError(`Groups nest past the limit of ${MAX_GROUP_DEPTH}`);
  return layers.flatMap((unchecked, index) => {
    const here = [...field, "layers", index];
    const own = check(layer, unchecked, "map", here);
    const placed = {
      ...own,
      path: [...group.path, own.name],
      inherited: [own.properties, ...group.inherited],
      offsetx: group.offsetx + own.offsetx,
      offsety: group.offsety + own.offsety,
    };
    if (own.type === "group") return flatten(own.layers ?? [], placed, here);
    return own.type === "imagelayer" ? [] : [placed];
  });
}

function check<T>(schema: z.ZodType<T>, value: unknown, kind: string, field: PropertyKey[] = []): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const where = [...field, ...path].join(".") || "the top level";
  throw new InputError(`This is not a ${kind} as Tiled saves it. At ${where}: ${printable(message)}`);
}
