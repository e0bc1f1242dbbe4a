import { isNumbers, kindOf, wordsOf, type Numbers } from "./typed-arrays.ts";

// What each kind of value starts from, so that 0, "", [] and {} all differ.
const Seed = {
  null: 1,
  false: 2,
  true: 3,
  nan: 4,
  number: 5,
  text: 6,
  list: 7,
  object: 8,
  array: 9,
} as const;

/** Folds a word into a running digest: a round of xxHash32. */
function mix(digest: number, word: number): number {
  const sum = (digest + Math.imul(word, 0x85ebca77)) | 0;
  return Math.imul((sum << 13) | (sum >>> 19), 0x9e3779b1);
}

/** Lets every bit bear on every other, before digests are added up. */
function spread(digest: number): number {
  const once = Math.imul(digest ^ (digest >>> 15), 0x85ebca77);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae3d);
  return twice ^ (twice >>> 16);
}

const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

/** The fields of the object before this one in a list. Neighbours mostly agree, as the records of a squad do. */
type Previous = { keys: string[]; keyDigests: number[]; values: unknown[]; digests: number[] };

/** 32 bits that depend on all of some plain data and typed arrays, but not on the order of keys. */
export function digest(value: unknown): number {
  if (typeof value === "string") return digestText(value);
  if (typeof value === "number") {
    if (value !== value) return Seed.nan;
    float[0] = value;
    return mix(mix(Seed.number, halves[0]), halves[1]);
  }
  if (typeof value !== "object" || value === null)
    return value === true ? Seed.true : value === false ? Seed.false : Seed.null;
  if (Array.isArray(value)) return digestList(value);
  return isNumbers(value) ? digestNumbers(value) : digestObject(value);
}

function digestText(text: string): number {
  let sum = mix(Seed.text, text.length);
  // Past the end, charCodeAt would be slow.
  let at = text.length & 1;
  if (at === 1) sum = mix(sum, text.charCodeAt(0));
  for (; at < text.length; at += 2) sum = mix(sum, text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16));
  return sum;
}

function digestNumbers(array: Numbers): number {
  const words = wordsOf(array);
  const { length } = words;
  // Two chains, which the processor runs side by side.
  let even = mix(Seed.array + kindOf(array), length);
  let odd = length & 1 ? mix(0, words[length - 1]) : 0;
  for (let at = 1; at < length; at += 2) {
    even = mix(even, words[at - 1]);
    odd = mix(odd, words[at]);
  }
  return mix(even, spread(odd));
}

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isNumbers(value);

function digestList(list: readonly unknown[]): number {
  let sum = mix(Seed.list, list.length);
  let previous: Previous | undefined;
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (list.length > 4 && isObject(item))
      sum = mix(
        sum,
        digestNeighbour(item, (previous ??= { keys: [], keyDigests: [], values: [], digests: [] })),
      );
    else sum = mix(sum, digest(item));
  }
  return sum;
}

const digestField = (keyDigest: number, value: unknown): number => spread(mix(keyDigest, digest(value)));

function digestObject(object: object): number {
  let sum: number = Seed.object;
  for (const key in object) {
    const value: unknown = object[key as keyof object];
    if (value !== undefined) sum = (sum + digestField(digestText(key), value)) | 0;
  }
  return sum;
}

/** The same as `digestObject`, without working out again what the object before had too. */
function digestNeighbour(object: object, { keys, keyDigests, values, digests }: Previous): number {
  let sum: number = Seed.object;
  let place = 0;
  for (const key in object) {
    const value: unknown = object[key as keyof object];
    if (value === undefined) continue;
    const isNewKey = keys[place] !== key;
    if (isNewKey) keyDigests[place] = digestText((keys[place] = key));
    if (isNewKey || !Object.is(values[place], value))
      digests[place] = digestField(keyDigests[place], (values[place] = value));
    sum = (sum + digests[place++]) | 0;
  }
  return sum;
}
