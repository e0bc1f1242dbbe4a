import * as z from "zod";

/** Where structured lines go. A pino logger is one. */
export type Log = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

/** Different errors that are remembered, so as not to print them again. */
const MAX_REMEMBERED = 1000;

/** Prints errors and nothing else. An error that repeats in a room is printed once. */
function consoleLog(): Log {
  const printed = new Set<string>();
  return {
    info: () => undefined,
    warn: () => undefined,
    error(fields, message) {
      const { room, err } = fields as { room?: string; err?: unknown };
      const key = [room, message, err instanceof Error ? err.message : ""].join("\n");
      if (printed.has(key)) return;
      if (printed.size >= MAX_REMEMBERED) printed.clear();
      printed.add(key);
      console.error("[Musterline] %s", message, fields);
    },
  };
}

/** A log that cannot throw or reject. If the host's does, that error and the lost line go to the console. */
function safeLog(log: Log): Log {
  const fallback = consoleLog();
  const at = (level: keyof Log) => async (fields: object, message: string) => {
    try {
      await log[level](fields, message);
    } catch (err) {
      fallback.error({ err }, "log threw");
      fallback[level](fields, message);
    }
  };
  return { info: at("info"), warn: at("warn"), error: at("error") };
}

/** The `log` option of a room or a cluster. */
export const logOption = z
  .custom<Log>((value) => typeof value === "object" && value !== null, "must be a logger")
  .optional()
  .transform((log) => (log ? safeLog(log) : consoleLog()));
