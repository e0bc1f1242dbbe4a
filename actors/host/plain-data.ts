import { fieldName } from "../../model/problems.ts";
import { BROKEN_TEXT, isBrokenText } from "../../model/text.ts";

/** Levels of nesting in a context. A cycle meets this limit too. */
const DEEPEST = 32;

/** Throws unless a snapshot would give the value back. */
export function needPlainData(value: unknown, path: PropertyKey[]): void {
  if (typeof value === "string" && isBrokenText(value)) throw new Error(`${fieldName(path)} ${BROKEN_TEXT}`);
  // The decoder would drop it.
  if (typeof value === "string" && value.startsWith("\ufeff"))
    throw new Error(`${fieldName(path)} begins with a byte-order mark, which cannot be saved; remove it`);
  if (value === null || ["undefined", "boolean", "number", "string"].includes(typeof value)) return;
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isPlain || path.length > DEEPEST || Object.hasOwn(value as object, "__proto__"))
    throw new Error(
      `${fieldName(path)} cannot be saved; keep only numbers, strings, booleans, lists and plain objects`,
    );
  for (const [key, inner] of Object.entries(value as object)) {
    needPlainData(key, path);
    needPlainData(inner, [...path, key]);
  }
}
