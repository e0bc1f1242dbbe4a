import { type XMLMetaData, XMLParser, XMLValidator } from "fast-xml-parser";
import { InputError } from "../../../model/input-error.ts";
import { printable } from "../../../model/text.ts";
import { MAX_GROUP_DEPTH } from "./schema.ts";

/** An element: its attributes under "@", its text under "#text", and its children in lists by name. */
type Element = { "@"?: Record<string, string>; "#text"?: string } & { [child: string | symbol]: unknown };

const NUMBERS = "id x y width height rotation gid firstgid offsetx offsety tilewidth tileheight".split(" ");
const POSITION = XMLParser.getMetaDataSymbol() as symbol;
const LAYER_TYPES = { layer: "tilelayer", objectgroup: "objectgroup", group: "group" };

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  attributesGroupName: "@",
  parseTagValue: false,
  alwaysCreateTextNode: true,
  // Children are listed by name, and layers of different kinds must keep their order.
  captureMetaData: true,
  // Numeric references, such as &#233;, are decoded only with this.
  htmlEntities: true,
  maxNestedTags: MAX_GROUP_DEPTH + 16,
  // Tiles are megabytes of plain text, which the parser would otherwise gather a character at a time.
  stopNodes: ["*.data"],
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** A map, tileset or template in XML, as a document in the shape of Tiled's JSON format. */
export function parseTmx(text: string): unknown {
  if (text.includes("<!ENTITY")) {
    throw new InputError("The XML declares entities, which Tiled never does: remove its DOCTYPE");
  }
  const verdict = XMLValidator.validate(text.trimStart());
  if (verdict !== true) {
    const { line, msg } = verdict.err;
    throw new InputError(
      `Line ${line}: the XML is cut short or damaged: ${printable(msg.replace(/\s+/g, " ").slice(0, 200))}`,
    );
  }
  const root = parseXml(text);
  const [[map], [ownTileset], [template]] = ["map", "tileset", "template"].map((name) =>
    children(root, name),
  );
  if (ownTileset) return tileset(ownTileset);
  if (template) {
    return {
      tileset: children(template, "tileset").map(attributes)[0],
      object: children(template, "object").map(shape)[0],
    };
  }
  if (!map) throw new InputError("This is not a file as Tiled saves it: it has no <map> element");
  return {
    ...attributes(map),
    infinite: map["@"]?.infinite === "1",
    tilesets: children(map, "tileset").map(tileset),
    layers: layersIn(map),
  };
}

function parseXml(text: string): Element {
  try {
    return parser.parse(text) as Element;
  } catch (error) {
    throw new InputError(`The XML cannot be read: ${printable((error as Error).message.slice(0, 200))}`);
  }
}

const children = (parent: Element, name: string): Element[] => (parent[name] as Element[] | undefined) ?? [];

function attributes(element: Element): Record<string, unknown> {
  const values: Record<string, unknown> = { ...element["@"] };
  for (const name of NUMBERS) if (name in values) values[name] = Number(values[name]);
  return values;
}

function layersIn(parent: Element): unknown[] {
  const startOf = (element: Element): number =>
    (element[POSITION] as XMLMetaData | undefined)?.startIndex ?? 0;
  return Object.entries(LAYER_TYPES)
    .flatMap(([name, type]) => children(parent, name).map((layer) => ({ layer, type })))
    .sort((a, b) => startOf(a.layer) - startOf(b.layer))
    .map(({ layer, type }) => ({
      ...attributes(layer),
      ...children(layer, "data").map(tileData)[0],
      type,
      properties: properties(layer),
      objects: children(layer, "object").map(shape),
      layers: layersIn(layer),
    }));
}

const properties = (owner: Element): object[] =>
  children(owner, "properties")
    .flatMap((list) => children(list, "property"))
    .map((property) => ({ name: property["@"]?.name, value: property["@"]?.value ?? property["#text"] }));

function tileset(element: Element): object {
  const first = (parent: Element, name: string): Record<string, unknown> | undefined =>
    children(parent, name).map(attributes)[0];
  return {
    ...attributes(element),
    tileoffset: first(element, "tileoffset"),
    grid: first(element, "grid"),
    tiles: children(element, "tile").map((tile) => ({
      ...attributes(tile),
      imagewidth: first(tile, "image")?.width,
      imageheight: first(tile, "image")?.height,
      properties: properties(tile),
      objectgroup: {
        objects: children(tile, "objectgroup").flatMap((group) => children(group, "object").map(shape)),
      },
    })),
  };
}

function tileData(unparsed: Element): object {
  const { encoding, compression } = unparsed["@"] ?? {};
  const inner = unparsed["#text"] ?? "";
  const data = inner.includes("<") ? children(parseXml(`<tiles>${inner}</tiles>`), "tiles")[0] : unparsed;
  const tiles = (holder: Element): string | number[] =>
    encoding
      ? (holder["#text"] ?? "").trim()
      : children(holder, "tile").map((tile) => Number(tile["@"]?.gid ?? 0));
  const chunks = children(data, "chunk").map((chunk) => ({ ...attributes(chunk), data: tiles(chunk) }));
  return { encoding, compression, ...(chunks.length > 0 ? { chunks } : { data: tiles(data) }) };
}

function shape(object: Element): object {
  const points = (name: string): unknown =>
    children(object, name)[0]
      ?.["@"]?.points?.trim()
      .split(/\s+/)
      .map((pair) => pair.split(",").map(Number))
      .map(([x, y]) => ({ x, y }));
  return {
    ...attributes(object),
    // What an object leaves out comes from its template, so nothing is given as false.
    ...Object.fromEntries(
      ["ellipse", "capsule", "point"].flatMap((kind) => (kind in object ? [[kind, true]] : [])),
    ),
    properties: properties(object),
    text: object.text,
    polygon: points("polygon"),
    polyline: points("polyline"),
  };
}
