import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { nameOf, type TiledLayer } from "./schema.ts";

/** Names of a layer that is drawn only to block. */
export const COLLISION_NAMES = /^\s*(collisions?|colliders?|collides?|blocked|blocking)\s*$/i;
/** Names of a layer that blocks if nothing else says what does. Otherwise it is art. */
export const WALL_NAMES = /^\s*(walls?|obstacles?|solids?)\s*$/i;

const MAX_LISTED = 40;

/** The layer of a name or a path. A group stands for all in it. */
export function layersNamed(layers: TiledLayer[], name: string): TiledLayer[] {
  const byPath = layers.filter(({ path }) => `${path.join("/")}/`.startsWith(`${name}/`));
  if (byPath.length > 0) return byPath;
  const found = matching(layers, (own) => own === name);
  if (found.length === 1) return found[0];
  throw askForLayer(`${found.length === 0 ? "No" : "More than one"} layer is named ${quote(name)}`, layers);
}

/** The layers under each path whose last name passes a test. */
export function matching(layers: TiledLayer[], passes: (name: string) => boolean): TiledLayer[][] {
  const found = new Map<string, TiledLayer[]>();
  for (const layer of layers) {
    const depth = layer.path.findIndex(passes);
    if (depth < 0) continue;
    const path = layer.path.slice(0, depth + 1).join("/");
    if (!found.get(path)?.push(layer)) found.set(path, [layer]);
  }
  return [...found.values()];
}

export function listLayers(layers: TiledLayer[]): string {
  const listed = layers.slice(0, MAX_LISTED).map(nameOf);
  if (layers.length > MAX_LISTED) listed.push(`and ${layers.length - MAX_LISTED} more`);
  return listed.join(", ");
}

export const askForLayer = (cause: string, layers: TiledLayer[]): InputError =>
  new InputError(
    `${cause}. Set the layer option to [] for none, or to one or more of: ${listLayers(layers)}`,
  );
