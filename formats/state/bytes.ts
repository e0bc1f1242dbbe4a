import { Decoder, Encoder, ExtData, type ExtensionCodecType } from "@msgpack/msgpack";
import crc32 from "crc-32";
import { isNumbers, kindOf, KINDS } from "./typed-arrays.ts";

const extensionCodec: ExtensionCodecType<undefined> = {
  tryToEncode: (value) =>
    isNumbers(value)
      ? new ExtData(kindOf(value), new Uint8Array(value.buffer, value.byteOffset, value.byteLength))
      : null,
  // A copy, since the bytes belong to the caller and need not be aligned.
  decode: (bytes, kind) => new KINDS[kind](new Uint8Array(bytes).buffer),
};

const options = { extensionCodec, ignoreUndefined: true, maxDepth: Infinity };

/** Writes plain data and typed arrays as MessagePack, which has no integer -0 unless `keepsMinusZero`. */
export const createEncoder = (keepsMinusZero = false): Encoder =>
  new Encoder({ ...options, forceIntegerToFloat: keepsMinusZero });

/** Reads MessagePack. A list cannot claim more items than there are bytes. */
export const decode = (bytes: Uint8Array): unknown =>
  new Decoder({ extensionCodec, maxArrayLength: bytes.length }).decode(bytes);

// Given much at once, V8 compiles the library's loop before its tail has ever run, and bails out on every later call.
const PIECE = 4095;

/** CRC-32, going on from `before`. */
export function checksum(bytes: Uint8Array, before = 0): number {
  let sum = before | 0;
  for (let at = 0; at < bytes.length; at += PIECE) sum = crc32.buf(bytes.subarray(at, at + PIECE), sum);
  return sum >>> 0;
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
