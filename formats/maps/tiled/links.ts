import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { parseJson } from "../../json.ts";
import { decodeText } from "../../text.ts";
import { joinPaths } from "../linked-files.ts";
import { checkTemplate, checkTileset, type Template, type TiledMap, type Tileset } from "./schema.ts";
import { parseTmx } from "./tmx.ts";

const MAX_FILES = 1_000;

/** The files that a map names, each by its path as it is written there. */
export type Links = {
  /** In order of `firstgid`, with the content of those in other files. */
  tilesets: Tileset[];
  templates: Map<string, { object: Template["object"]; tileset: Tileset | undefined }>;
  /** Paths from the map's folder. */
  missing: string[];
};

/** A document from the bytes or the text of XML or JSON. One that is parsed already is left as it is. */
export function documentOf(content: unknown): unknown {
  const text = content instanceof Uint8Array ? decodeText(content) : content;
  if (typeof text !== "string") return text;
  return text.trimStart().startsWith("<") ? parseTmx(text) : parseJson(text.replace(/^\ufeff/, ""));
}

/** Yields the path of each file that is needed, once, and is to be given its content, or undefined if it is missing. */
export function* followLinks(map: TiledMap): Generator<string, Links, unknown> {
  const missing = new Set<string>();
  let opened = 0;
  function* open<T>(
    path: string,
    known: Map<string, T | undefined>,
    check: (document: unknown) => T,
  ): Generator<string, T | undefined, unknown> {
    // ":/" names a tileset that is built into the editor.
    if (known.has(path) || path.startsWith(":/")) return known.get(path);
    if (++opened > MAX_FILES)
      throw new InputError(`The map is past the limit of ${MAX_FILES} tilesets and templates`);
    const content = yield path;
    if (content === undefined) missing.add(path);
    try {
      return known.set(path, content === undefined ? undefined : check(documentOf(content))).get(path);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`In ${quote(path)}: ${error.message}`) : error;
    }
  }

  const tilesetFiles = new Map<string, Tileset | undefined>();
  const tilesets: Tileset[] = [];
  for (const named of map.tilesets) {
    const { source, firstgid } = named;
    const own = source === undefined ? named : yield* open(joinPaths("", source), tilesetFiles, checkTileset);
    tilesets.push({ ...(own ?? named), firstgid });
  }
  if (tilesets.length > MAX_FILES) throw new InputError(`The map is past the limit of ${MAX_FILES} tilesets`);

  const templateFiles = new Map<string, Template | undefined>();
  const templates: Links["templates"] = new Map();
  for (const { template: written } of map.layers.flatMap((layer) => layer.objects ?? [])) {
    if (written === undefined || templates.has(written)) continue;
    const path = joinPaths("", written);
    const template = yield* open(path, templateFiles, checkTemplate);
    if (!template) continue;
    const { object, tileset: named } = template;
    const own = named && (yield* open(joinPaths(path, named.source), tilesetFiles, checkTileset));
    templates.set(written, { object, tileset: own && { ...own, firstgid: named.firstgid } });
  }
  return { tilesets: tilesets.sort((a, b) => a.firstgid - b.firstgid), templates, missing: [...missing] };
}
