import type * as z from "zod";

const KINDS: Record<string, string> = {
  int: "a whole number",
  number: "a finite number",
  boolean: "true or false",
  string: "text",
  array: "a list",
  object: "an object",
  record: "an object",
};

/** Plain words for the checks that schemas make most, to follow a field's name. Pass it to `safeParse`. */
export const wording = {
  error(issue: z.core.$ZodRawIssue): string | undefined {
    const isNumber = "origin" in issue && (issue.origin === "number" || issue.origin === "int");
    if (issue.code === "too_big" && isNumber)
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    if (issue.code === "too_small" && isNumber)
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    const kind = issue.code === "invalid_type" ? KINDS[issue.expected] : undefined;
    return kind && (issue.input === undefined ? `is needed, and must be ${kind}` : `must be ${kind}`);
  },
};
