/** Where structured lines go. A pino logger is one. */
export type Log = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

/** Prints errors, and nothing else. */
export const ERRORS_ONLY: Log = {
  info: () => undefined,
  warn: () => undefined,
  error: (fields, message) => console.error(`[Musterline] ${message}`, fields),
};
