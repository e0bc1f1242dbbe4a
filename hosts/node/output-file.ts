import {
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";

/** Bytes that are enough to tell what kind of file it is. */
const START_BYTES = 128;

/**
 * Throws if writing to `path` would destroy anything but an earlier `kind`, which `isKind` knows by its first bytes.
 * Links are followed. An empty file, a pipe and a device such as a terminal have nothing to lose, and are not read.
 */
export function checkReplaceable(path: string, kind: string, isKind: (start: Uint8Array) => boolean): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  const holdsData = stats?.isBlockDevice() || (stats?.isFile() && stats.size > 0);
  if (holdsData && !isKind(readStart(path)))
    throw new InputError(
      `${printable(path)}: This file is not a ${kind}, so it is not replaced: move it, or write somewhere else`,
    );
}

/** Writes a new file, as `stem-2` and so on if the name is taken, unless one of those has this very text. Returns its path. */
export function writeUnderFreeName(folder: string, stem: string, extension: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) writeFileSync(path, text, { flag: "wx" });
    else if (stats.size !== Buffer.byteLength(text) || readFileSync(path, "utf8") !== text) continue;
    return path;
  }
}

function readStart(path: string): Uint8Array {
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(START_BYTES);
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
