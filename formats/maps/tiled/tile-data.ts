import { Decompress } from "fflate";
import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { nameOf, type TiledChunk, type TiledLayer } from "./schema.ts";

/** Bytes unpacked at a time. Deflate grows at most about 1,000 times, so a bomb is caught early. */
const INFLATE_CHUNK = 8192;

/** For each cell of a chunk, row by row, its tile's number with the bits that flip it. */
export function readTiles({ data, width, height }: TiledChunk, layer: TiledLayer): Uint32Array {
  const gids = new Uint32Array(width * height);
  const refuse = (cause: string): never => {
    throw new InputError(`Layer ${nameOf(layer)} ${cause}`);
  };
  let count = 0;
  const take = (gid: unknown): void => {
    if (typeof gid !== "number" || gid >>> 0 !== gid)
      refuse(`has something other than a tile's number at tile ${count + 1}`);
    gids[count++] = gid as number;
  };
  if (typeof data !== "string") {
    for (let tile = 0; tile < data.length; tile++) take(data[tile]);
  } else if (layer.encoding === "csv") {
    eachNumber(data, take);
  } else {
    const bytes = unpack(fromBase64(data, refuse), layer.compression, gids.length * 4, refuse);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at + 4 <= bytes.length; at += 4) take(view.getUint32(at, true));
  }
  if (count !== gids.length) {
    refuse(`has ${count} tiles where ${width} × ${height} are needed: it is cut short or damaged`);
  }
  return gids;
}

function eachNumber(csv: string, take: (gid: number) => void): void {
  for (let start = 0; start < csv.length;) {
    const comma = csv.indexOf(",", start);
    const field = csv.slice(start, comma < 0 ? undefined : comma).trim();
    if (field !== "" || comma >= 0) take(field === "" ? NaN : Number(field));
    start = comma < 0 ? csv.length : comma + 1;
  }
}

function fromBase64(text: string, refuse: (cause: string) => never): Uint8Array {
  let binary: string;
  try {
    binary = atob(text);
  } catch {
    return refuse("is not valid base64: save the map again from Tiled");
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function unpack(
  packed: Uint8Array,
  compression: string | undefined,
  size: number,
  refuse: (cause: string) => never,
): Uint8Array {
  if (!compression) return packed;
  if (compression !== "gzip" && compression !== "zlib") {
    refuse(
      `is compressed with ${quote(compression)}: in Tiled's map properties, set Tile Layer Format to CSV, zlib or gzip`,
    );
  }
  const bytes = new Uint8Array(size);
  let length = 0;
  const stream = new Decompress((piece) => {
    if (length + piece.length <= size) bytes.set(piece, length);
    length += piece.length;
  });
  try {
    for (let at = 0; at < packed.length && length <= size; at += INFLATE_CHUNK) {
      stream.push(packed.subarray(at, at + INFLATE_CHUNK), at + INFLATE_CHUNK >= packed.length);
    }
  } catch {
    refuse(`has ${compression} data that is cut short or damaged`);
  }
  if (length > size) refuse(`unpacks to more than the ${size} bytes that its size allows`);
  return bytes.subarray(0, length);
}
