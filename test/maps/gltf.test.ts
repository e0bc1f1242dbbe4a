import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../index.ts";
import { folder, load, refusal, slab } from "./files.ts";

/** A floor of 4 × 6 m, and orders in which to draw its corners. */
const CORNERS = [0, 0, 0, 0, 0, 6, 4, 0, 6, 4, 0, 0];
const ORDERS = { 4: [0, 1, 2, 0, 2, 3], 5: [0, 1, 3, 2], 6: [0, 1, 2, 3] };

function floor(more = {}, mode = 4) {
  const bin = Buffer.concat(
    [new Float32Array(CORNERS), new Uint16Array(ORDERS[mode])].map((list) => Buffer.from(list.buffer)),
  );
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, mode }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 4 },
      { bufferView: 1, componentType: 5123, type: "SCALAR", count: ORDERS[mode].length },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 48 },
      { buffer: 0, byteOffset: 48, byteLength: bin.length - 48 },
    ],
    buffers: [
      { byteLength: bin.length, uri: `data:application/octet-stream;base64,${bin.toString("base64")}` },
    ],
    ...more,
  };
  return { json, bin };
}

function glb({ json, bin }) {
  const text = JSON.stringify({ ...json, buffers: [{ byteLength: bin.length }] });
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const start = words(0x46546c67, 2, 28 + padded.length + bin.length, padded.length, 0x4e4f534a);
  return Buffer.concat([start, padded, words(bin.length, 0x004e4942), bin]);
}

const gltf = (more?, mode?) => load("a.gltf", floor(more, mode).json);
const beside = (uri) => floor({ buffers: [{ byteLength: 60, uri }] }).json;
const corners = ({ bounds: { min, max } }) =>
  [min.x, min.y, max.x, max.y].map((value) => Math.round(value * 10) / 10 + 0);

test("triangles, strips and fans, in a .gltf or a .glb, give the terrain that an OBJ file does", async () => {
  const { id } = await load("a.obj", slab(0, 0, 4, 6));
  for (const mode of [4, 5, 6]) {
    expect([(await gltf({}, mode)).id, (await load("a.GLB", glb(floor({}, mode)))).id]).toEqual([id, id]);
  }
  expect((await gltf({ meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 6 }] }] })).id).toBe(id);
});

test("nodes move, turn, scale, mirror and repeat a mesh", async () => {
  const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  const turned = await gltf({
    nodes: [
      { translation: [10, 2, 0], children: [1] },
      { mesh: 0, rotation: quarterTurn, scale: [2, 1, 1] },
    ],
  });
  expect([corners(turned), turned.heightAt({ x: 12, y: -4 })]).toEqual([[10, -8, 16, 0], 2]);
  const mirror = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const twice = await gltf({
    nodes: [
      { mesh: 0, children: [1] },
      { mesh: 0, matrix: mirror },
    ],
  });
  expect(twice.findPath({ x: -3, y: 3 }, { x: 3, y: 3 })).toHaveLength(2);
});

test("only the default scene's solid, unskinned meshes count, and no texture is needed", async () => {
  const far = { mesh: 0, translation: [50, 0, 0] };
  const terrain = await gltf({
    scene: 1,
    scenes: [{ nodes: [1] }, { nodes: [0, 2, 3, 4] }, { nodes: [0] }],
    nodes: [{ mesh: 0 }, far, { ...far, skin: 0 }, { ...far, scale: [0, 0, 0] }, { ...far, mesh: 1 }],
    meshes: [...floor().json.meshes, { primitives: [{ attributes: { POSITION: 0 }, mode: 3 }] }],
    images: [{ uri: "gone.ktx2" }],
    extensionsRequired: ["KHR_texture_basisu", "KHR_materials_unlit"],
  });
  expect(corners(terrain)).toEqual([0, 0, 4, 6]);
});

test("quantized, interleaved positions are read", async () => {
  const bin = Buffer.from([0, 0, 0, 9, 0, 0, 255, 9, 255, 0, 255, 9, 255, 0, 0, 9]);
  const { json } = floor({
    extensionsRequired: ["KHR_mesh_quantization"],
    nodes: [{ mesh: 0, scale: [4, 1, 6] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 6 }] }],
    accessors: [{ bufferView: 0, componentType: 5121, normalized: true, type: "VEC3", count: 4 }],
    bufferViews: [{ buffer: 0, byteLength: 16, byteStride: 4 }],
  });
  expect(corners(await load("a.glb", glb({ json, bin })))).toEqual([0, 0, 4, 6]);
});

test("a buffer is read from the file's folder, and from nowhere else", async () => {
  mkdirSync(join(folder, "level/data"), { recursive: true });
  for (const name of ["level/data/a b.bin", "out.bin"]) writeFileSync(join(folder, name), floor().bin);
  writeFileSync(join(folder, "level/short.bin"), floor().bin.subarray(0, 50));
  symlinkSync(join(folder, "out.bin"), join(folder, "level/link.bin"));
  expect((await load("level/a.gltf", beside("./data/a%20b.bin"))).id).toBe((await gltf()).id);
  for (const uri of [
    "../out.bin",
    "data/%2e%2e/..\\out.bin",
    join(folder, "out.bin"),
    `file://${folder}/out.bin`,
  ]) {
    expect(await refusal(load("level/a.gltf", beside(uri)))).toMatch(/not in the glTF's folder/);
  }
  expect(await refusal(load("level/a.gltf", beside("link.bin")))).toMatch(/outside the map's folder/);
  expect(await refusal(load("level/a.gltf", beside("gone.bin")))).toMatch(/"gone.bin" is missing/);
  expect(await refusal(load("level/a.gltf", beside("short.bin")))).toMatch(/50 of its 60 bytes/);
});

const [points, order] = floor().json.accessors;
const zeros = (count) => ({ componentType: 5125, type: "SCALAR", count });
const chain = (length) =>
  Array.from({ length }, (_, n) => ({ mesh: 0, children: n + 1 < length ? [n + 1] : [] }));

test.each([
  [{ extensionsRequired: ["KHR_draco_mesh_compression"] }, /compressed with "KHR_draco_mesh_compression"/],
  [{ extensionsRequired: ["EXT_meshopt_compression"] }, /compressed with "EXT_meshopt_compression"/],
  [{ extensionsUsed: ["EXT_mesh_gpu_instancing"] }, /extension "EXT_mesh_gpu_instancing"/],
  [{ asset: { version: "1.0" } }, /glTF "1.0"/],
  [{ nodes: [{ mesh: 0, children: [0] }] }, /both a scene's root and a child/],
  [{ nodes: [{ children: [1, 1] }, {}] }, /two parents/],
  [{ nodes: [{ mesh: 3 }] }, /meshes\[3\], which is not there/],
  [{ nodes: [{}] }, /no triangles/],
  [{ nodes: chain(200) }, /nest past the limit/],
  [{ nodes: [{ mesh: 0, scale: [1e4, 1, 1] }] }, /limit of ±10000 m/],
  [{ accessors: [{ ...points, count: 5 }, order] }, /accessors\[0\] does not fit/],
  [{ accessors: [{ ...points, count: 3 }, order] }, /vertex 3 of a primitive that has 3/],
  [{ accessors: [points, zeros(3e9)] }, /limit of 4000000 triangles/],
  [{ accessors: [points, zeros(3e5)], nodes: chain(50) }, /limit of 4000000 triangles/],
])("a wrong glTF is refused with its cause (%#)", async (more, cause) => {
  expect(await refusal(gltf(more))).toMatch(cause);
});

test("a GLB is refused wherever it is cut short, and gives a terrain or an InputError however it is damaged", async () => {
  const bytes = glb(floor());
  for (let length = 0; length < bytes.length; length += 7)
    await refusal(load("cut.glb", bytes.subarray(0, length)));
  await fc.assert(
    fc.asyncProperty(
      fc.nat(bytes.length - 1),
      fc.constantFrom(...Buffer.from("0159-\0")),
      async (place, byte) => {
        const result = await load("damaged.glb", Uint8Array.from(bytes).with(place, byte)).catch(
          (error) => error,
        );
        if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
        else expect(result.id).toMatch(/^grid-/);
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});
