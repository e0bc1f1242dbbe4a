import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { BROKEN_TEXT, isBrokenText } from "./text.ts";
import { PAST_LIMIT } from "./values.ts";

/** Plain data, as JSON can hold it. */
export type Json =
  string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** What may be given as data. `Json` would refuse a value whose type is an interface, so the battle checks objects itself. */
export type DataInput = string | number | boolean | null | object;

const isPlain = (value: object): boolean =>
  Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value) as object);

/** Why a value is not plain data within the limits, if it is not. It stops as soon as it knows, even in a cycle. */
function faultOf(data: unknown): string | undefined {
  const tooLong = `${PAST_LIMIT} ${LIMITS.dataCharacters} characters as JSON`;
  const parts: [value: unknown, depth: number][] = [[data, 0]];
  for (const [value, depth] of parts) {
    if (typeof value === "string" && isBrokenText(value)) return BROKEN_TEXT;
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      continue;
    if (typeof value !== "object" || !isPlain(value))
      return "must be plain data: objects, lists, text, finite numbers, true, false and null";
    if (depth >= LIMITS.dataDepth) return `${PAST_LIMIT} ${LIMITS.dataDepth} levels of nesting`;
    // MessagePack's reader refuses it, so a recording that held it would not open.
    if (Object.hasOwn(value, "__proto__")) return 'cannot have the key "__proto__"; use a list of pairs';
    const inner: unknown[] = Array.isArray(value)
      ? value
      : Object.entries(value).flatMap((entry) => (entry[1] === undefined ? [] : entry));
    if (parts.length + inner.length > LIMITS.dataCharacters) return tooLong;
    for (const part of inner) parts.push([part, depth + 1]);
  }
  return JSON.stringify(data).length > LIMITS.dataCharacters ? tooLong : undefined;
}

/** A host's own data. It is read as a copy. */
export const hostData: z.ZodType<Json, DataInput> = z
  .custom<Json>()
  .superRefine((value, context) => {
    const message = faultOf(value);
    if (message) context.addIssue({ code: "custom", message, continue: false });
  })
  .overwrite((value) => JSON.parse(JSON.stringify(value)) as Json);
