import type { Observable } from "rxjs";
import { callHost } from "../../formats/host-callback.ts";
import { describeCause } from "../../model/host-code.ts";
import { printable } from "../../model/text.ts";
import { GuardedStream, withSyncErrors } from "../../streams/guarded.ts";

/** Keeps a fault in a subscriber to a client's streams from ending the program. It is printed instead. */
export class HostStreams {
  private readonly lastPrinted = new Map<string, string>();

  guarded<Value>(name: string, stream$: Observable<Value>): Observable<Value> {
    return new GuardedStream(stream$, () => (run) => this.attempt(name, run));
  }

  /** Runs what emits on the streams, which a host may have combined into one that is not guarded. */
  emit(run: () => void): void {
    this.attempt("a combined stream", () => withSyncErrors(run));
  }

  private attempt(name: string, run: () => unknown): void {
    callHost(run, (cause) => {
      const message = `A subscriber to ${name} threw: ${printable(describeCause(cause))}`;
      if (message !== this.lastPrinted.get(name)) console.error(`[Musterline][Error] ${message}`);
      this.lastPrinted.set(name, message);
    });
  }
}
