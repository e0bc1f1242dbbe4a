import type * as z from "zod";
import { InputError } from "./input-error.ts";
import { LIMITS } from "./limits.ts";
import { refuse, type Refusal } from "./result.ts";
import { printable } from "./text.ts";
import { PAST_LIMIT } from "./values.ts";
import { wording } from "./wording.ts";

/** Parses, with plain words for what is wrong. Input that fits is read once, by zod's fastest path. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  const parsed = schema.safeParse(input);
  return parsed.success ? parsed : schema.safeParse(input, wording);
}

/** The issue to tell first. A misspelt field comes before the missing field that it causes. */
export const firstIssue = ({ issues }: z.ZodError): z.core.$ZodIssue =>
  issues.find((issue) => issue.code === "unrecognized_keys") ?? issues[0];

/** A field's path as it is written in code, such as `members[2].at.x`. */
export const fieldName = (path: readonly PropertyKey[]): string =>
  path
    .map((step) =>
      typeof step === "number" ? `[${step}]` : `.${printable(String(step).slice(0, LIMITS.name))}`,
    )
    .join("")
    .replace(/^\./, "");

/** The refusal for a request that does not fit its schema. */
export function refuseMalformed(error: z.ZodError): Refusal {
  const { path, message } = firstIssue(error);
  return refuse(
    message.startsWith(PAST_LIMIT) ? "overLimit" : "invalid",
    `${fieldName(path) || "request"}: ${message}`,
  );
}

/** Reads configuration, or throws an error that names the field, starting from `root`. */
export function readOrThrow<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  root: string,
): z.output<Schema> {
  const parsed = check(schema, input);
  if (parsed.success) return parsed.data;
  const { path, message } = firstIssue(parsed.error);
  throw new InputError(`${fieldName([root, ...path])}: ${message}`);
}
