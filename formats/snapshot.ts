import { Decoder, Encoder, ExtensionCodec } from "@msgpack/msgpack";
import crc32 from "crc-32";
import { InputError } from "../model/input-error.ts";

/** Rises with any change to what a snapshot holds. */
export const FORMAT_VERSION = 1;

/** Rises with any change that alters a hash. */
export const SIMULATION_VERSION = 1;

const MAGIC = 0x4d55534e; // "MUSN"
const HEADER_BYTES = 16;

const extensionCodec = new ExtensionCodec();
[Float64Array, Float32Array, Int32Array].forEach((Kind, type) =>
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof Kind ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    decode: (bytes) => new Kind(new Uint8Array(bytes).buffer),
  }),
);

// Whole numbers are written as floats too, since MessagePack has no integer -0.
const options = { extensionCodec, sortKeys: true, ignoreUndefined: true, forceIntegerToFloat: true };

/** Plain data and typed arrays as bytes. Equal data gives equal bytes. */
export const encodeState = (state: unknown): Uint8Array => new Encoder(options).encodeSharedRef(state);

export const checksum = (bytes: Uint8Array): number => crc32.buf(bytes) >>> 0;

/** A header of magic number, versions, length and checksum, and then the state. */
export function writeSnapshot(state: unknown): Uint8Array {
  const body = encodeState(state);
  const bytes = new Uint8Array(HEADER_BYTES + body.length);
  const header = new DataView(bytes.buffer);
  bytes.set(body, HEADER_BYTES);
  header.setUint32(0, MAGIC);
  header.setUint16(8, FORMAT_VERSION);
  header.setUint16(10, SIMULATION_VERSION);
  header.setUint32(12, body.length);
  header.setUint32(4, checksum(bytes.subarray(8)));
  return bytes;
}

/** The state in a snapshot, or an error that says why there is none. */
export function readSnapshot(bytes: Uint8Array): unknown {
  if (!(bytes instanceof Uint8Array))
    throw new InputError("A snapshot must be the Uint8Array that snapshot() returned");
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < HEADER_BYTES || header.getUint32(0) !== MAGIC)
    throw new InputError("This is not a Musterline snapshot");
  const expected = HEADER_BYTES + header.getUint32(12);
  if (bytes.length !== expected)
    throw new InputError(`The snapshot is damaged: it has ${bytes.length} bytes of ${expected}`);
  if (checksum(bytes.subarray(8)) !== header.getUint32(4))
    throw new InputError("The snapshot is damaged: its checksum is wrong");
  if (header.getUint16(8) > FORMAT_VERSION || header.getUint16(10) > SIMULATION_VERSION) {
    throw new InputError("The snapshot is from a newer version of Musterline; upgrade to open it");
  }
  // Decoded byte arrays are views of their input, which belongs to the caller.
  return new Decoder({ extensionCodec }).decode(new Uint8Array(bytes.subarray(HEADER_BYTES)));
}
