import { type Document, GLB_BUFFER, type GLTF, type JSONDocument, PlatformIO } from "@gltf-transform/core";
import { InputError } from "../../../model/input-error.ts";
import { printable, quote } from "../../../model/text.ts";
import { isRelative, joinPaths, type ReadLinked } from "../linked-files.ts";
import { checkGltf, damaged } from "./gltf-schema.ts";
import { sceneMesh } from "./gltf-scene.ts";
import type { Mesh } from "./mesh.ts";

const NOTHING = new Uint8Array(0);

/** Gives the library one file. Those that it names come empty, so it opens no path and no address. */
class OneFile extends PlatformIO {
  readonly #bytes: Uint8Array<ArrayBuffer>;

  constructor(bytes: Uint8Array) {
    super();
    // The library takes views of the whole underlying buffer, so that must hold no more than the file.
    this.#bytes = new Uint8Array(bytes);
  }

  protected readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: "text"): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    return uri === "" ? this.#bytes : NOTHING;
  }

  protected resolve = (_base: string, path: string): string => path;
  protected dirname = (): string => "";
}

/** The triangles of a .gltf or .glb file's scene, where its nodes put them. */
export async function parseGltf(bytes: Uint8Array, readLinked: ReadLinked): Promise<Mesh> {
  checkBinaryHeader(bytes);
  const io = new OneFile(bytes);
  const { json, resources } = await io.readAsJSON("").catch(refuse);
  const gltf = checkGltf(json);
  const buffers: JSONDocument["resources"] = {};
  for (const [number, buffer] of gltf.buffers.entries()) {
    const { uri = GLB_BUFFER, byteLength } = buffer;
    const data = resources[uri] === NOTHING ? await readBuffer(uri, readLinked) : resources[uri];
    if (!ArrayBuffer.isView(data) || data.length < byteLength) {
      throw damaged(`buffers[${number}] has ${data?.length ?? 0} of its ${byteLength} bytes`);
    }
    buffers[(buffer.uri = `${number}.bin`)] = data as Uint8Array<ArrayBuffer>;
  }
  // The library moves a node that two scenes share to the second, so it is given only one.
  const scenes = gltf.scenes.slice(gltf.scene ?? 0).slice(0, 1);
  const shapes = JSON.parse(JSON.stringify({ ...gltf, scenes, scene: undefined })) as GLTF.IGLTF;
  const document: Document = await io.readJSON({ json: shapes, resources: buffers }).catch(refuse);
  return sceneMesh(document);
}

function refuse(error: Error): never {
  throw damaged(printable(error.message.slice(0, 200)));
}

function checkBinaryHeader(bytes: Uint8Array): void {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 12 || header.getUint32(0, true) !== 0x46546c67) return;
  const [version, length] = [4, 8].map((at) => header.getUint32(at, true));
  if (version !== 2) throw new InputError(`This is a GLB of version ${version}: export it as glTF 2.0`);
  if (bytes.length < length) throw damaged(`it has ${bytes.length} of its ${length} bytes`);
}

async function readBuffer(uri: string, readLinked: ReadLinked): Promise<Uint8Array> {
  const path = joinPaths("", unescaped(uri));
  if (!isRelative(path) || path.startsWith("../")) {
    throw new InputError(
      `The buffer ${quote(uri)} is not in the glTF's folder: move it there, or export a .glb`,
    );
  }
  const bytes = await readLinked(path, { staysInFolder: true });
  if (bytes) return bytes;
  throw new InputError(`The buffer ${quote(path)} is missing: put it beside the glTF, or export a .glb`);
}

/** Some exporters do not escape names, so a % may be only itself. */
function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
