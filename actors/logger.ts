import type { Happening, LogChannel, LogLevel } from "../model/events.ts";
import { printable } from "../model/text.ts";

/** The battle's one log. Lines leave as events, and never change the battle. */
export type Logger = Record<"info" | "warning", (channel: LogChannel, message: string) => void> & {
  /** Also tells everyone's chat, without `cause`, which may hold a path or a secret. */
  error(message: string, cause?: unknown): void;
  /** Runs the host's code. A throw is logged as `${what} threw`, and gives undefined. */
  fence<Value>(what: () => string, run: () => Value): Value | undefined;
};

/** Characters of a thrown value that are logged. */
const LONGEST_CAUSE = 300;

/** A thrown value on one short line, with no stack. It is yet to be made printable. */
export function describeCause(cause: unknown): string {
  try {
    return String(cause instanceof Error ? cause.message : cause)
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, LONGEST_CAUSE);
  } catch {
    return "a value that cannot be shown";
  }
}

export function createLogger(publish: (event: Happening) => void, broadcast: boolean): Logger {
  const write = (level: LogLevel, channel: LogChannel, message: string, detail = ""): void => {
    publish({ type: "log", level, channel, message: printable(message + detail) });
    if (broadcast || level === "error")
      publish({ type: "chat", to: null, message: printable(`[Musterline][${channel}] ${message}`) });
  };
  return {
    info: (channel, message) => write("info", channel, message),
    warning: (channel, message) => write("warning", channel, message),
    error: (message, cause) =>
      write("error", "Error", message, cause === undefined ? "" : `: ${describeCause(cause)}`),
    fence(what, run) {
      try {
        return run();
      } catch (cause) {
        write("error", "Error", `${what()} threw`, `: ${describeCause(cause)}`);
        return undefined;
      }
    },
  };
}

/** For a trial run of the host's code, whose faults the real run reports. */
export const SILENT = createLogger(() => undefined, false);
