import { invalid, type Result } from "./result.ts";

/** One squad or one unit. */
export type Subject = { squad: string } | { unit: string };

/** The one squad or unit that a request names. */
export function subjectOf({
  squad,
  unit,
}: {
  squad?: string;
  unit?: string;
}): Result<{ on: "squad" | "unit"; target: string }> {
  if (squad !== undefined && unit === undefined) return { ok: true, on: "squad", target: squad };
  if (unit !== undefined && squad === undefined) return { ok: true, on: "unit", target: unit };
  return invalid("name one `squad` or one `unit`");
}
