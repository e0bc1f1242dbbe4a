import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { afterAll, expect } from "vitest";
import { loadMap } from "../../hosts/node/load-map.ts";
import { InputError } from "../../model/input-error.ts";

export const folder = mkdtempSync(join(tmpdir(), "musterline-maps-"));
afterAll(() => rmSync(folder, { recursive: true }));

export function load(name, content, options?) {
  const isBytes = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(folder, name), isBytes ? content : JSON.stringify(content));
  return loadMap(join(folder, name), options);
}

export async function refusal(loading) {
  const error = await loading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

/** A terrain as rows, one character a metre. */
export function picture(terrain) {
  const { min, max } = terrain.bounds;
  const middles = (axis) => Array.from({ length: max[axis] - min[axis] }, (_, n) => min[axis] + n + 0.5);
  return middles("y").map((y) =>
    middles("x")
      .map((x) => (terrain.isWalkable({ x, y }) ? "." : "#"))
      .join(""),
  );
}

export const ROWS = [".#..", ".#.#", "...."];
export const MOVING_AI = "type octile\nheight 3\nwidth 4\nmap\n.@GS\n.T.W\n....\n";
/** Some tiles are flipped, and one empty cell has a flip bit left on it. */
export const GIDS = [0, 1, 0, 0, 0x80000000, 0xa0000002, 0, 7, 0, 0, 0, 0];

const PACKERS = { "": (bytes) => bytes, zlib: deflateSync, gzip: gzipSync };
export const base64 = (gids, compression) =>
  PACKERS[compression](Buffer.from(new Uint32Array(gids).buffer)).toString("base64");

export const tileLayer = (more?) => ({
  type: "tilelayer",
  name: "walls",
  width: 4,
  height: 3,
  data: GIDS,
  ...more,
});
export const tiled = (layers, more?) => ({
  width: 4,
  height: 3,
  tilewidth: 16,
  tileheight: 16,
  layers,
  ...more,
});
export const tmx = (inner, infinite = 0) => `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16" infinite="${infinite}">
${inner}
</map>
`;
export const tmxLayer = (attributes, data, name = "walls") =>
  `<layer name="${name}" width="4" height="3">\n<data ${attributes}>\n${data}\n</data>\n</layer>`;

/** A face that points up, over a rectangle, at one height on the left and another on the right. */
export const slab = (left, top, right, bottom, low = 0, high = low) =>
  `v ${left} ${low} ${top}\nv ${left} ${low} ${bottom}\nv ${right} ${high} ${bottom}\nv ${right} ${high} ${top}\nf -4 -3 -2 -1\n`;
