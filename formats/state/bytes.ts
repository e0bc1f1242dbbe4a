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

/** CRC-32, going on from `before`. */
export const checksum = (bytes: Uint8Array, before = 0): number => crc32.buf(bytes, before) >>> 0;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
