import type { LogChannel, LogLevel, UnstampedEvent } from "../../model/events.ts";
import { catchRejection, describeCause } from "../../model/host-code.ts";
import { printable } from "../../model/text.ts";

/** The battle's one log. Lines leave as events, and never change the battle. */
export class Logger {
  /** `flush` delivers what is logged outside any request or tick. */
  constructor(
    private readonly publish: (event: UnstampedEvent) => void,
    private readonly flush: () => void = () => undefined,
    private readonly broadcast = false,
  ) {}

  info(channel: LogChannel, message: string): void {
    this.write("info", channel, message);
  }

  warning(channel: LogChannel, message: string): void {
    this.write("warning", channel, message);
  }

  /** Also tells everyone's chat, without `cause`, which may hold a path or a secret. */
  error(message: string, cause?: unknown): void {
    this.write("error", "Error", message, cause === undefined ? "" : `: ${describeCause(cause)}`);
  }

  /**
   * Runs the host's code. A throw gives undefined. It is logged, and so is a later rejection, with the message that
   * `describe` gives, if it gives one.
   */
  tryHostCode<Value>(describe: (cause: unknown) => string | undefined, run: () => Value): Value | undefined {
    const report = (cause: unknown): void => {
      const message = describe(cause);
      if (message !== undefined) this.error(message, cause ?? String(cause));
    };
    try {
      const returned = run();
      catchRejection(returned, (cause) => {
        report(cause);
        this.flush();
      });
      return returned;
    } catch (cause) {
      report(cause);
    }
  }

  private write(level: LogLevel, channel: LogChannel, message: string, detail = ""): void {
    this.publish({ type: "log", level, channel, message: printable(message + detail) });
    if (this.broadcast || level === "error")
      this.publish({ type: "chat", to: null, message: printable(`[Musterline][${channel}] ${message}`) });
  }
}
