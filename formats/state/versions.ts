import { InputError } from "../../model/input-error.ts";
import { printable } from "../../model/text.ts";

/** Rises with any change to the layout of a snapshot or a recording, or to what they hold. */
export const FORMAT_VERSION = 2;

/** Rises with any change that alters a hash. */
export const SIMULATION_VERSION = 2;

/** Refuses a file that this version cannot be trusted to read. */
export function checkVersions(what: string, format: number, simulation: number): void {
  if (format > FORMAT_VERSION || simulation > SIMULATION_VERSION)
    throw new InputError(`The ${what} is from a newer version of Musterline; upgrade to open it`);
}

/** Runs a reader of content whose checksum was right. Whatever it trips over is the file's fault. */
export function readingContent<Value>(what: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    const detail = cause instanceof RangeError ? ` (${printable(cause.message.slice(0, 200))})` : "";
    throw new InputError(
      `The ${what} is damaged: its checksum is right, but its content makes no sense${detail}`,
      { cause },
    );
  }
}
