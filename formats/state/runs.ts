import { kindOf, KINDS, wordsOf, type Numbers } from "./typed-arrays.ts";

/** A typed array as it is, or as values and how many times each repeats. */
export type Runs = Numbers | [values: Numbers, repeats: Numbers];

/** A count fits a byte, which also bounds how far a file can unpack. */
export const LONGEST_RUN = 255;

/** An array shorter than this has too little to save. */
const SHORT = 256;

/** Shortens an array whose values mostly repeat the one before. */
export function packRuns(array: Numbers): Runs {
  const { length } = array;
  if (length < SHORT) return array;
  const words = wordsOf(array);
  const width = words.length / length;
  const most = length >> 1;
  const repeats = new Uint8Array(most);
  let runs = 0;
  for (let start = 0, end = 1; start < length; start = end++) {
    const low = words[start * width];
    const high = words[start * width + width - 1];
    const limit = Math.min(length, start + LONGEST_RUN);
    while (end < limit && words[end * width] === low && words[end * width + width - 1] === high) end++;
    if (runs === most) return array;
    repeats[runs++] = end - start;
  }
  const values = new KINDS[kindOf(array)](runs);
  const into = wordsOf(values);
  for (let run = 0, start = 0; run < runs; start += repeats[run++]) {
    into[run * width] = words[start * width];
    into[run * width + width - 1] = words[start * width + width - 1];
  }
  return [values, repeats.subarray(0, runs)];
}

export function unpackRuns(packed: Runs): Numbers {
  if (!Array.isArray(packed)) return packed;
  const [values, repeats] = packed;
  if (!(repeats instanceof Uint8Array) || values.length !== repeats.length)
    throw new RangeError("runs do not match");
  const array = new KINDS[kindOf(values)](repeats.reduce((sum, count) => sum + count, 0));
  const [from, words] = [wordsOf(values), wordsOf(array)];
  const width = from.length / values.length;
  for (let run = 0, at = 0; run < repeats.length; run++) {
    for (const end = at + repeats[run] * width; at < end; at += width) {
      words[at] = from[run * width];
      words[at + width - 1] = from[run * width + width - 1];
    }
  }
  return array;
}
