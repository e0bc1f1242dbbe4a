import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";

/** How to read a mesh. */
export type MeshOptions = {
  /** Metres between samples. By default 0.2, or more for a large mesh. */
  cellSize?: number;
  /** The axis that points up. By default y, but a mesh in which z seems to be up is refused. */
  up?: "y" | "z";
};

/** How to read a Tiled map. */
export type TiledOptions = {
  /** Metres along a tile. Default 1. */
  cellSize?: number;
  /** Metres down a tile, where that differs from `cellSize`. */
  tileHeight?: number;
  /** The layer, group or layers that block. By default, the map's properties and names decide. */
  layer?: string | readonly string[];
  /** The property or properties that mark what blocks, in place of the usual ones. */
  property?: string | readonly string[];
  /** True: every tile with collision shapes blocks where they are. False: they are not read. */
  tileShapes?: boolean;
  /** The most cells along a tile, for drawing shapes. By default, enough for cells of 0.125 m. */
  cellsPerTile?: number;
  /** The property that gives the ground's speed, or null for none. Default "speed". */
  speedProperty?: string | null;
};

/** How to read a Moving AI grid. */
export type MovingAiOptions = {
  /** Metres along a cell. Default 1. */
  cellSize?: number;
  /** Characters that are ground of another speed, as in `gridTerrain`. */
  speeds?: Readonly<Record<string, number>>;
};

/** How to read a map. Each format takes its own options. */
export type MapOptions = MeshOptions & TiledOptions & MovingAiOptions;

const metres = z.number("must be a number of metres from 0.05 to 100").min(0.05).max(100);
const names = (kind: string): z.ZodUnion<[z.ZodString, z.ZodArray<z.ZodString>]> =>
  z.union([z.string(), z.array(z.string())], `must be a ${kind}'s name, or a list of names`);

/** The options as fields of a schema, for scenarios too. */
export const mapOptionFields = {
  cellSize: metres
    .optional()
    .describe("Metres along a cell or a tile: 1 by default. For a mesh, metres between samples."),
  speeds: z
    .record(
      z.string(),
      z.number("must be a share of a unit's speed, such as 0.5"),
      'must be an object, such as { "~": 0.5 }',
    )
    .optional()
    .describe(
      "Characters of the rows, or of a Moving AI map, that are ground at that share of a unit's speed.",
    ),
  up: z.enum(["y", "z"], 'must be "y" or "z"').optional().describe("The axis of a mesh that points up."),
  layer: names("layer").optional().describe("The layers of a Tiled map that block."),
  property: names("property").optional().describe("The properties that mark what blocks in a Tiled map."),
  tileShapes: z
    .boolean("must be true or false")
    .optional()
    .describe("True: the collision shapes of Tiled's tiles block in every layer. False: they are not read."),
  tileHeight: metres
    .optional()
    .describe("Metres down a tile of a Tiled map, where that differs from cellSize."),
  cellsPerTile: z
    .literal([1, 2, 4, 8, 16, 32, 64], "must be 1, 2, 4, 8, 16, 32 or 64")
    .optional()
    .describe("The most cells along a tile, for drawing the shapes of a Tiled map."),
  speedProperty: z
    .string("must be a property's name, or null")
    .nullable()
    .optional()
    .describe('The property that gives the speed of the ground in a Tiled map. Default "speed".'),
} satisfies Record<keyof MapOptions, z.ZodType>;

const optionsSchema = z.object(mapOptionFields);

/** The options of each kind of map, but for `cellSize`, which all take. */
const KINDS = {
  grid: { plural: "rows and Moving AI maps", options: ["speeds"] },
  mesh: { plural: "meshes", options: ["up"] },
  tiled: {
    plural: "Tiled maps",
    options: ["layer", "property", "tileShapes", "tileHeight", "cellsPerTile", "speedProperty"],
  },
};

export type MapKind = keyof typeof KINDS;

/** Why an option does not suit a kind of map, or undefined if it does. */
export function misfit(name: string, kind: MapKind): string | undefined {
  if (name === "cellSize" || KINDS[kind].options.includes(name)) return undefined;
  const owner = Object.values(KINDS).find(({ options }) => options.includes(name));
  return owner
    ? `Only ${owner.plural} take the option ${name}: leave it out`
    : `A map has no option ${quote(name)}: use cellSize, ${KINDS[kind].options.join(", ")}`;
}

export function checkOptions(options: unknown, kind: MapKind): MapOptions {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new InputError("A map's options must be an object, such as { cellSize: 1 }");
  }
  for (const [name, value] of Object.entries(options)) {
    const cause = value === undefined ? undefined : misfit(name, kind);
    if (cause) throw new InputError(cause);
  }
  const checked = optionsSchema.safeParse(options);
  if (checked.success) return checked.data;
  const [{ path, message }] = checked.error.issues;
  throw new InputError(`${String(path[0])} ${message}`);
}
