import { closeSync, fstatSync, createReadStream, openSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import {
  hasRecordingHeader,
  readHeader,
  sourceOfBytes,
  startsAsRecording,
} from "../../formats/recording/frames.ts";
import { record, type RecordOptions } from "../../formats/recording/record.ts";
import { openRecording, type Recording } from "../../formats/recording/recording.ts";
import { InputError, type Battle } from "../../index.ts";
import { printable } from "../../model/text.ts";
import { withFileSource } from "./file-source.ts";
import { checkReplaceable } from "./output-file.ts";
import { withErrorPrefix } from "./read-file.ts";

const CAUSES = new Map([
  ["ENOENT", "its folder does not exist"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "check its permissions, and its folder's"],
  ["EPIPE", "the pipe's reader has gone"],
  ["ENOSPC", "the disk is full"],
]);

/** Records a battle to a file, from now until it is stopped or the function returned is called. It replaces only a recording. */
export function recordToFile(battle: Battle, path: string, options?: RecordOptions): () => void {
  let file: number | undefined;
  const close = (): void => {
    if (file !== undefined) closeSync(file);
    file = undefined;
  };
  const write = (bytes: Uint8Array): void => {
    try {
      if (file === undefined) checkReplaceable(path, "recording", hasRecordingHeader);
      // Written at once, what a killed process had recorded is in the file.
      writeFileSync((file ??= openSync(path, "w")), bytes);
      const stats = fstatSync(file);
      if (stats.isFile() && stats.nlink === 0)
        throw new InputError(
          `${printable(path)}: The recording cannot be written: the file has been deleted`,
        );
    } catch (cause) {
      close();
      if (cause instanceof InputError) throw cause;
      const { code = "" } = cause as NodeJS.ErrnoException;
      throw new InputError(
        printable(`${path}: The recording cannot be written: ${CAUSES.get(code) ?? code}`),
        { cause },
      );
    }
  };
  return record(battle, { write, close }, options);
}

/** Opens a recording's file, of any size, to be read as it plays. One with nothing to play is refused with the cause. */
export const loadRecording = (path: string): Promise<Recording> =>
  withErrorPrefix(path, () =>
    withFileSource(path, openRecording, (start) => readHeader(sourceOfBytes(start))),
  );

/** Whether there is a file at `path` that begins as a recording does. */
export const isRecording = (path: string): Promise<boolean> =>
  buffer(createReadStream(path, { end: 3 })).then(startsAsRecording, () => false);
