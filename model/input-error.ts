/** A wrong configuration or file. The message names the field or line, and the fix. */
export class InputError extends Error {
  override readonly name = "InputError";
}
