import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";
import type { TiledLayer } from "./tiled-schema.ts";

/** Names that mark a layer as the one that blocks, surest first: a "walls" beside a "collisions" is only art. */
const COLLISION_LAYER_NAMES = [
  /^(collisions?|colliders?|collides?|blocked|blocking)$/i,
  /^(walls?|obstacles?|solids?)$/i,
];
const MAX_LISTED = 40;

/** The layers that block: those that were named, or else the one whose name says so. A group stands for all in it. */
export function blockingLayers(layers: TiledLayer[], names: string[] | undefined): TiledLayer[] {
  if (layers.length === 0) throw new InputError("The map has no tile or object layers");
  if (names) return [...new Set(names.flatMap((name) => named(layers, name)))];
  for (const telling of COLLISION_LAYER_NAMES) {
    const found = matching(layers, (name) => telling.test(name.trim()));
    if (found.size === 1) return [...found.values()][0];
    if (found.size > 1) break;
  }
  throw choose("It is unclear which layer blocks", layers);
}

function named(layers: TiledLayer[], name: string): TiledLayer[] {
  const byPath = layers.filter(({ path }) => `${path.join("/")}/`.startsWith(`${name}/`));
  if (byPath.length > 0) return byPath;
  const found = matching(layers, (own) => own === name);
  if (found.size === 1) return [...found.values()][0];
  throw choose(`${found.size === 0 ? "No" : "More than one"} layer is named ${quote(name)}`, layers);
}

/** The layers under each path whose last name passes a test. */
function matching(layers: TiledLayer[], passes: (name: string) => boolean): Map<string, TiledLayer[]> {
  const found = new Map<string, TiledLayer[]>();
  for (const layer of layers) {
    const depth = layer.path.findIndex(passes);
    if (depth < 0) continue;
    const path = layer.path.slice(0, depth + 1).join("/");
    if (!found.get(path)?.push(layer)) found.set(path, [layer]);
  }
  return found;
}

function choose(cause: string, layers: TiledLayer[]): InputError {
  const listed = layers.slice(0, MAX_LISTED).map(({ path }) => quote(path.join("/")));
  if (layers.length > MAX_LISTED) listed.push(`and ${layers.length - MAX_LISTED} more`);
  return new InputError(`${cause}. Set the layer option to one of: ${listed.join(", ")}`);
}
