import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import { printable } from "../../model/text.ts";

const CAUSES = new Map([
  ["ENOENT", "There is no such file: check the path"],
  ["ENOTDIR", "There is no such file: check the path"],
  ["EISDIR", "This is a folder: name a file inside it"],
  ["EACCES", "The file may not be read: check its permissions"],
]);

/** Reads a file and parses it. Every InputError, the parser's included, begins with the file's path. */
export const readFile = <T>(path: string, parse: (bytes: Uint8Array) => T | Promise<T>): Promise<T> =>
  withErrorPrefix(path, async () => parse(await readBytes(path, LIMITS.fileBytes)));

/** Runs something, and puts a place, such as a file's path, before any InputError that it throws. */
export async function withErrorPrefix<T>(place: string, run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${printable(place)}: ${error.message}`, { cause: error });
  }
}

/** An error of the file system, in a user's words. */
export function unreadable(error: unknown): InputError {
  const { code = "" } = error as NodeJS.ErrnoException;
  return new InputError(CAUSES.get(code) ?? `The file cannot be read (${code})`);
}

async function readBytes(path: string, limit: number): Promise<Uint8Array> {
  let bytes: Uint8Array;
  try {
    // One byte past the limit is enough to refuse, and a pipe has no size to ask for.
    bytes = await buffer(createReadStream(path, { end: limit, highWaterMark: 1 << 20 }));
  } catch (error) {
    throw unreadable(error);
  }
  if (bytes.length > limit) {
    throw new InputError(`The file is larger than the limit of ${limit >> 20} MiB`);
  }
  return bytes;
}
