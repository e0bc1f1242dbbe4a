import { closeSync, createReadStream, openSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { startsAsRecording } from "../../formats/recording/frames.ts";
import { record, type RecordOptions } from "../../formats/recording/record.ts";
import { readRecording, type Recording } from "../../formats/recording/recording.ts";
import { InputError, type Battle } from "../../index.ts";
import { printable } from "../../model/text.ts";
import { readFile } from "./read-file.ts";

/** A recording is read into memory whole. */
const LARGEST_RECORDING = 1024 * 1024 * 1024;

const CAUSES = new Map([
  ["ENOENT", "its folder does not exist"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "check its folder's permissions"],
  ["ENOSPC", "the disk is full"],
]);

/** Records a battle to a file, from now until it is stopped or the function returned is called. */
export function recordToFile(battle: Battle, path: string, options?: RecordOptions): () => void {
  let file: number | undefined;
  const close = (): void => {
    if (file !== undefined) closeSync(file);
    file = undefined;
  };
  const write = (bytes: Uint8Array): void => {
    try {
      // Written at once, what a killed process had recorded is in the file.
      writeFileSync((file ??= openSync(path, "w")), bytes);
    } catch (cause) {
      close();
      const { code = "" } = cause as NodeJS.ErrnoException;
      throw new InputError(
        printable(`${path}: The recording cannot be written: ${CAUSES.get(code) ?? code}`),
        { cause },
      );
    }
  };
  return record(battle, { write, close }, options);
}

/** Opens a recording's file, or refuses all of it with the cause. */
export const loadRecording = (path: string): Promise<Recording> =>
  readFile(path, readRecording, LARGEST_RECORDING);

/** Whether there is a file at `path` that begins as a recording does. */
export const isRecording = (path: string): Promise<boolean> =>
  buffer(createReadStream(path, { end: 3 })).then(startsAsRecording, () => false);
