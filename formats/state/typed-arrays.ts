/** The typed arrays that state may hold. A kind's place here is its extension type in MessagePack. */
export const KINDS = [
  Float64Array,
  Float32Array,
  Int32Array,
  Uint8Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
] as const;

export type Numbers =
  Float64Array | Float32Array | Int32Array | Uint8Array | Uint32Array | Int16Array | Uint16Array | Int8Array;

export const isNumbers = (value: unknown): value is Numbers => ArrayBuffer.isView(value);

export const kindOf = (array: Numbers): number => KINDS.findIndex((Kind) => array instanceof Kind);

/** The same memory as whole numbers, two for each 64-bit value, so that -0 and NaN keep their bits. */
export const wordsOf = (array: Numbers): Numbers =>
  array.BYTES_PER_ELEMENT < 4 ? array : new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
