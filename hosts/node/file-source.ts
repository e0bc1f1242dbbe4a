import { randomUUID } from "node:crypto";
import {
  close,
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ByteSource } from "../../formats/recording/frames.ts";
import { InputError } from "../../model/input-error.ts";
import { unreadable } from "./read-file.ts";

/** A file up to this size is read at once, and closed. */
const SMALL_FILE = 8 * 2 ** 20;
/** A larger one is read at least this many bytes at a time. */
const READ_AHEAD = 64 * 1024;

const openFiles = new FinalizationRegistry<number>((file) => close(file, () => undefined));

/**
 * Gives `parse` a file of any size to read in pieces. A large file stays open for as long as the source is in use.
 * `checkStart` is given a pipe's first bytes, so that an endless stream of something else is refused at once.
 */
export async function withFileSource<Value>(
  path: string,
  parse: (source: ByteSource) => Value,
  checkStart: (bytes: Uint8Array) => void,
): Promise<Value> {
  const file = await openSeekable(path, checkStart).catch((error: unknown) => {
    throw error instanceof InputError ? error : unreadable(error);
  });
  let isKept = false;
  try {
    const { size } = fstatSync(file);
    const source = sourceOf(file, size);
    const value = parse(source);
    if ((isKept = size > SMALL_FILE)) openFiles.register(source, file);
    return value;
  } finally {
    if (!isKept) closeSync(file);
  }
}

/** A pipe can be read only once, so it is copied to a temporary file that has no name. */
async function openSeekable(path: string, checkStart: (bytes: Uint8Array) => void): Promise<number> {
  if ((await stat(path)).isFile()) return openSync(path, "r");
  const name = join(tmpdir(), `musterline-${randomUUID()}`);
  const copy = openSync(name, "wx+", 0o600);
  try {
    unlinkSync(name);
    let start = Buffer.alloc(0);
    for await (const piece of createReadStream(path)) {
      if (start.length < READ_AHEAD && (start = Buffer.concat([start, piece])).length >= READ_AHEAD)
        checkStart(start);
      writeFileSync(copy, piece);
    }
    return copy;
  } catch (error) {
    closeSync(copy);
    throw error;
  }
}

function sourceOf(file: number, length: number): ByteSource {
  let windowStart = 0;
  let window = length > SMALL_FILE ? new Uint8Array(0) : readAt(file, 0, length);
  return {
    length,
    read(start, end) {
      if (start < windowStart || end > windowStart + window.length) {
        window = readAt(file, start, Math.min(length, Math.max(end, start + READ_AHEAD)));
        windowStart = start;
      }
      return window.subarray(start - windowStart, end - windowStart);
    },
  };
}

function readAt(file: number, start: number, end: number): Uint8Array {
  const bytes = new Uint8Array(end - start);
  for (let done = 0, count; done < bytes.length; done += count) {
    try {
      count = readSync(file, bytes, done, Math.min(bytes.length - done, 2 ** 30), start + done);
    } catch (error) {
      throw unreadable(error);
    }
    if (count === 0) throw new InputError("The file has become shorter since it was opened: open it again");
  }
  return bytes;
}
