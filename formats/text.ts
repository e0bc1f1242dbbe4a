import { InputError } from "../model/input-error.ts";

/** A file's text, without its byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("The file is not UTF-8 text: save it with the UTF-8 encoding");
  }
}
