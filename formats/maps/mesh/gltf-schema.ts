import * as z from "zod";
import { InputError } from "../../../model/input-error.ts";
import { fieldName } from "../../../model/problems.ts";
import { printable, quote } from "../../../model/text.ts";
import { checkMeshSize } from "./mesh.ts";

/** Of nodes, of primitives, and of each other kind of part. */
const MAX_PARTS = 100_000;

const index = z.int().min(0);
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(MAX_PARTS, `it is past the limit of ${MAX_PARTS}`).default([]);
const numbers = (length: number): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z.array(z.number()).length(length).optional();
const place = { bufferView: index, byteOffset: index.default(0) };

/** Only what gives the level its shape. The rest is dropped, so that no texture or animation is opened. */
const schema = z.object({
  asset: z.object({ version: z.string() }),
  scene: index.optional(),
  scenes: list(z.object({ nodes: list(index) })),
  nodes: list(
    z.object({
      children: list(index),
      mesh: index.optional(),
      skin: index.optional(),
      matrix: numbers(16),
      translation: numbers(3),
      rotation: numbers(4),
      scale: numbers(3),
    }),
  ),
  meshes: list(
    z.object({
      primitives: list(
        z.object({
          attributes: z.object({ POSITION: index.optional() }),
          indices: index.optional(),
          mode: index.max(6).optional(),
        }),
      ),
    }),
  ),
  accessors: list(
    z.object({
      ...place,
      bufferView: index.optional(),
      componentType: index,
      type: z.string(),
      count: index,
      normalized: z.boolean().optional(),
      sparse: z
        .object({
          count: index,
          indices: z.object({ ...place, componentType: index }),
          values: z.object(place),
        })
        .optional(),
    }),
  ),
  bufferViews: list(
    z.object({
      buffer: index,
      byteOffset: index.default(0),
      byteLength: index,
      byteStride: index.min(1).optional(),
    }),
  ),
  buffers: list(z.object({ uri: z.string().optional(), byteLength: index })),
});

export type Gltf = z.infer<typeof schema>;
type Accessor = Gltf["accessors"][number];

const header = z.object({
  asset: z.object({ version: z.coerce.string() }),
  extensionsUsed: z.array(z.string()).default([]),
  extensionsRequired: z.array(z.string()).default([]),
});

/** Extensions that change no shape, and quantization, which is read. */
const HARMLESS = /_(materials?|textures?|lights?|animation|techniques)_|^KHR_mesh_quantization$/;
const COMPRESSIONS = /draco|meshopt/;
/** Without it, all copies but one would be missing, even where it is not required. */
const INSTANCING = "EXT_mesh_gpu_instancing";

const COMPONENT_BYTES = new Map([
  [5120, 1],
  [5121, 1],
  [5122, 2],
  [5123, 2],
  [5125, 4],
  [5126, 4],
]);
const UNUSED: Accessor = { componentType: 5126, type: "SCALAR", count: 0, byteOffset: 0 };

export const damaged = (cause: string): InputError =>
  new InputError(`The glTF is cut short or damaged: ${cause}`);

/** Checks what the library takes on trust: that each part that is named is there, and holds what is read from it. */
export function checkGltf(json: unknown): Gltf {
  checkHeader(parse(header, json));
  const gltf = parse(schema, json);
  checkNodes(gltf);
  const primitives = gltf.meshes.flatMap((mesh) => mesh.primitives);
  if (primitives.length > MAX_PARTS)
    throw new InputError(`The glTF is past the limit of ${MAX_PARTS} primitives`);
  const accessors = gltf.accessors.map(() => UNUSED);
  const sizes = { VEC3: 0, SCALAR: 0 };
  const use = (number: number | undefined, type: "VEC3" | "SCALAR"): void => {
    if (number === undefined) return;
    const accessor = part(gltf, "accessors", number);
    if (accessor.type !== type) throw damaged(`accessors[${number}] must be a ${type}`);
    if (accessors[number] === accessor) return;
    accessors[number] = accessor;
    sizes[type] += Math.max(accessor.count, accessor.sparse?.count ?? 0);
    checkMeshSize(sizes.VEC3, sizes.SCALAR / 3);
    const { sparse } = accessor;
    const reads = sparse
      ? [
          { ...sparse.indices, count: sparse.count, type: "SCALAR" },
          { ...accessor, ...sparse.values, count: sparse.count },
        ]
      : [];
    if (![accessor, ...reads].every((read) => fits(gltf, read))) {
      throw damaged(`accessors[${number}] does not fit its buffer view`);
    }
  };
  for (const { attributes, indices } of primitives) {
    use(attributes.POSITION, "VEC3");
    use(indices, "SCALAR");
  }
  gltf.bufferViews.forEach(({ buffer, byteOffset, byteLength }, number) => {
    if (byteOffset + byteLength > part(gltf, "buffers", buffer).byteLength) {
      throw damaged(`bufferViews[${number}] does not fit its buffer`);
    }
  });
  // A skinned mesh is a character, and its node's transform does not place it.
  const nodes = gltf.nodes.map(({ skin, mesh, ...node }) => ({
    ...node,
    mesh: skin === undefined ? mesh : undefined,
  }));
  return { ...gltf, asset: { version: "2.0" }, accessors, nodes };
}

function parse<T>(shape: z.ZodType<T>, json: unknown): T {
  const result = shape.safeParse(json);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(
    `This cannot be read as glTF. At ${fieldName(path) || "the top level"}: ${printable(message)}`,
  );
}

function checkHeader({ asset, extensionsUsed, extensionsRequired }: z.infer<typeof header>): void {
  if (!asset.version.startsWith("2.")) {
    throw new InputError(`This is glTF ${quote(asset.version)}: export it as glTF 2.0`);
  }
  const unread = extensionsUsed.includes(INSTANCING)
    ? INSTANCING
    : extensionsRequired.find((name) => !HARMLESS.test(name));
  if (unread === undefined) return;
  throw new InputError(
    COMPRESSIONS.test(unread)
      ? `The glTF is compressed with ${quote(unread)}, which is not read: export it without compression`
      : `The glTF needs the extension ${quote(unread)}, which is not read: export it without`,
  );
}

function part<Kind extends Exclude<keyof Gltf, "asset" | "scene">>(
  gltf: Gltf,
  kind: Kind,
  number: number,
): Gltf[Kind][number] {
  if (number >= gltf[kind].length) throw damaged(`it uses ${kind}[${number}], which is not there`);
  return gltf[kind][number];
}

/** Nodes form trees, so none is reached twice. */
function checkNodes(gltf: Gltf): void {
  const children = new Set<number>();
  for (const node of gltf.nodes) {
    if (node.mesh !== undefined) part(gltf, "meshes", node.mesh);
    for (const child of node.children) {
      part(gltf, "nodes", child);
      if (children.has(child)) throw damaged(`nodes[${child}] has two parents`);
      children.add(child);
    }
  }
  if (gltf.scene !== undefined) part(gltf, "scenes", gltf.scene);
  for (const root of gltf.scenes.flatMap((scene) => scene.nodes)) {
    part(gltf, "nodes", root);
    if (children.has(root)) throw damaged(`nodes[${root}] is both a scene's root and a child`);
  }
}

function fits(gltf: Gltf, { bufferView, byteOffset, componentType, type, count }: Accessor): boolean {
  const bytes = (COMPONENT_BYTES.get(componentType) ?? NaN) * (type === "VEC3" ? 3 : 1);
  if (bufferView === undefined) return bytes > 0;
  const { byteLength, byteStride = bytes } = part(gltf, "bufferViews", bufferView);
  return byteOffset + (count - 1) * byteStride + bytes <= byteLength;
}
