import { isPromise } from "../../model/host-code.ts";
import { callHost } from "../host-callback.ts";

/** Where a recording's bytes go, in order. If `write` returns a promise, the next call waits for it. */
export type Sink = { write(bytes: Uint8Array): unknown; close?(): unknown };

/** Bytes that may wait for a slow sink. */
const MAX_BACKLOG = 256 * 2 ** 20;

/** Gives bytes to a host's sink one write at a time, and closes it once. */
export class SinkWriter {
  private readonly backlog: Uint8Array[] = [];
  private backlogBytes = 0;
  private isWriting = false;
  private isEnding = false;
  private isClosed = false;

  /** `onFailure` is given the first failure, after the sink has been closed. */
  constructor(
    private readonly sink: Sink,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** What the sink throws at once is thrown on. */
  write(bytes: Uint8Array): void {
    if (this.isClosed) return;
    if (this.isWriting) {
      this.backlog.push(bytes);
      if ((this.backlogBytes += bytes.length) <= MAX_BACKLOG) return;
      throw new Error(`The recording's sink is too slow: over ${MAX_BACKLOG >> 20} MiB wait to be written`);
    }
    const result = this.sink.write(bytes);
    if (!isPromise(result)) return;
    this.isWriting = true;
    Promise.resolve(result)
      .then(() => this.writeBacklog())
      .catch((error: unknown) => this.fail(error));
  }

  /** Closes the sink when all has been written. */
  end(): void {
    this.isEnding = true;
    if (!this.isWriting) this.close(this.onFailure);
  }

  /** Closes the sink now, and drops what has not been written. */
  fail(error: unknown): void {
    if (this.isClosed) return;
    // A sink that could not be written often cannot be closed, and only the first error is reported.
    this.close(() => undefined);
    this.onFailure(error);
  }

  private close(onFailure: (error: unknown) => void): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.takeBacklog();
    callHost(() => this.sink.close?.(), onFailure);
  }

  /** In one piece, so that a sink whose every call is slow still keeps up. */
  private writeBacklog(): void {
    this.isWriting = false;
    const bytes = new Uint8Array(this.backlogBytes);
    let at = 0;
    for (const piece of this.takeBacklog()) {
      bytes.set(piece, at);
      at += piece.length;
    }
    if (bytes.length > 0) this.write(bytes);
    if (this.isEnding) this.end();
  }

  private takeBacklog(): Uint8Array[] {
    this.backlogBytes = 0;
    return this.backlog.splice(0);
  }
}
