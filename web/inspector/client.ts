import { decodeMultiStream } from "@msgpack/msgpack";
import type { PlaybackCommand, Update, UpdateRequest } from "../../formats/inspector-protocol.ts";

/** Milliseconds. */
const RETRY = 1000;

const post = (path: string, body: object, signal?: AbortSignal): Promise<Response> =>
  fetch(path, { method: "POST", body: JSON.stringify(body), signal });

type Listener = { updateRequest(): UpdateRequest; onUpdate(update: Update): void; onLost(): void };

/** The page's link to the inspector. It reconnects by itself. */
export class InspectorClient {
  private lifetime = new AbortController();
  private readonly waiting: PlaybackCommand[] = [];

  constructor(private readonly listener: Listener) {}

  /** Starts the stream of updates afresh, from the present viewpoint. */
  async open(): Promise<void> {
    this.lifetime.abort();
    const { signal } = (this.lifetime = new AbortController());
    while (!signal.aborted) {
      await this.read(signal);
      if (signal.aborted) return;
      this.listener.onLost();
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }

  /** Controls go one at a time, in order. Of a drag's many seeks, only the latest is queued. */
  async send(control: PlaybackCommand): Promise<void> {
    const { waiting } = this;
    if (waiting.length > 1 && control.type === "seek" && waiting.at(-1)?.type === "seek") waiting.pop();
    if (waiting.push(control) > 1) return;
    for (; waiting.length > 0; waiting.shift()) {
      // A lost connection shows through the stream.
      await post("control", waiting[0]).catch(() => undefined);
    }
  }

  private async read(signal: AbortSignal): Promise<void> {
    try {
      const { ok, body } = await post("updates", this.listener.updateRequest(), signal);
      if (!ok || !body) return;
      for await (const update of decodeMultiStream(body)) {
        if (!signal.aborted) this.listener.onUpdate(update as Update);
      }
    } catch (error) {
      // fetch throws these when either end closes the connection.
      if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
    }
  }
}
