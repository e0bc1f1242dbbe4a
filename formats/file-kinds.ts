/** A kind of file that people take for a map or a scenario, and how to get a map from it. */
export type FileKind = { name: string; fix: string };

const AS_MESH = "export the level as .glb or .obj";
const AS_MAP = "load the map that uses it";
const UNPACK = "unpack it, and load the map inside";

export const KINDS = {
  movingAi: { name: "a Moving AI map", fix: "give it a name that ends in .map" },
  obj: { name: "an OBJ mesh", fix: "give it a name that ends in .obj" },
  gltf: { name: "a glTF file", fix: "load it from a file whose name ends in .gltf" },
  glb: { name: "a GLB file", fix: "load it from a file whose name ends in .glb" },
  tiled: { name: "a Tiled map", fix: "give it a name that ends in .tmx for XML, or .tmj for JSON" },
  tileset: { name: "a Tiled tileset", fix: AS_MAP },
  template: { name: "a Tiled template", fix: AS_MAP },
  ldtk: {
    name: "an LDtk file",
    fix: "have LDtk export Tiled files, or give gridTerrain the rows of an IntGrid layer",
  },
  scenario: { name: "a scenario", fix: "run it, or use loadScenario" },
} satisfies Record<string, FileKind>;

/** By how a file begins, with each byte as one character. */
const BY_START: [RegExp, FileKind][] = [
  [/^glTF/, KINDS.glb],
  [/^type octile\s/, KINDS.movingAi],
  [/^(#.*[\r\n]+)*(mtllib .*|v( +-?[\d.]+){3})\s/, KINDS.obj],
  [
    /^(\x89PNG|\xff\xd8\xff|GIF8[79]a)/,
    { name: "a picture", fix: "draw its walls in Tiled, or give gridTerrain its pixels as rows" },
  ],
  [/^PK.{2}[\0-\x7f]\0/s, { name: "a ZIP archive", fix: UNPACK }],
  [/^.\x8b[\b]/s, { name: "a gzip archive", fix: UNPACK }],
  [/^(Kaydara FBX|; FBX)/, { name: "an FBX file", fix: AS_MESH }],
  [/^BLENDER/, { name: "a Blender file", fix: AS_MESH }],
  [/^ply\s+format/, { name: "a PLY mesh", fix: AS_MESH }],
  [/^solid .*\s+facet/, { name: "an STL mesh", fix: AS_MESH }],
  [/^(\/\/.*[\r\n]+)*\{\s*"\w+" +"/, { name: "a Quake map", fix: AS_MESH }],
  [/^\[gd_(scene|resource) /, { name: "a Godot file", fix: AS_MESH }],
  [
    /^version https:\/\/git-lfs/,
    { name: "a Git LFS pointer", fix: 'fetch the file itself with "git lfs pull"' },
  ],
];

const BY_ROOT_ELEMENT = new Map<string, FileKind>([
  ["map", KINDS.tiled],
  ["tileset", KINDS.tileset],
  ["template", KINDS.template],
  ["collada", { name: "a COLLADA file", fix: AS_MESH }],
  ["svg", { name: "an SVG drawing", fix: "draw its walls in Tiled" }],
  ["html", { name: "a web page", fix: "download the file itself" }],
]);

/** By fields that a JSON document has at its top. */
const BY_FIELDS: [string[], FileKind][] = [
  [["jsonVersion", "levels"], KINDS.ldtk],
  [["layerInstances"], KINDS.ldtk],
  [["uniqueIdentifer"], KINDS.ldtk],
  [["ogmoVersion"], { name: "an Ogmo Editor file", fix: "give gridTerrain the rows of a grid layer" }],
  [["layers", "tilewidth"], KINDS.tiled],
  [["tilecount", "tilewidth"], KINDS.tileset],
  [["type", "object"], KINDS.template],
  [["maps", "type"], { name: "a Tiled world", fix: "load one of its maps" }],
  [["asset"], KINDS.gltf],
  [
    ["metadata", "geometries"],
    { name: "a three.js scene", fix: "export it as .glb, or give meshTerrain its triangles" },
  ],
  [["type", "features"], { name: "GeoJSON", fix: "draw its walls in Tiled" }],
  [["mappings", "sources"], { name: "a JavaScript source map", fix: "name the level's file" }],
  [["timeline", "end"], KINDS.scenario],
];

export function kindOfDocument(document: unknown): FileKind | undefined {
  if (typeof document !== "object" || document === null) return undefined;
  return BY_FIELDS.find(([fields]) => fields.every((field) => field in document))?.[1];
}

/** What a file is, if that is known. It may parse the whole file, so ask only once a reader has refused it. */
export function kindOfFile(bytes: Uint8Array): FileKind | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 512)).replace(/^(\xef\xbb\xbf)?\s*/, "");
  const known = BY_START.find(([pattern]) => pattern.test(start))?.[1];
  if (known) return known;
  if (start.startsWith("<")) return BY_ROOT_ELEMENT.get(/<(\w+)/.exec(start)?.[1].toLowerCase() ?? "");
  try {
    return kindOfDocument(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
