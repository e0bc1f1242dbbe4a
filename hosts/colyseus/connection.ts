import { ClientState, type Client } from "@colyseus/core";
import type { Feed, Viewer } from "../../formats/wire/feed.ts";
import { Channel, MESSAGE_BYTES, type Notice } from "../../formats/wire/messages.ts";
import { Allowance } from "./allowance.ts";
import type { Seat } from "./seats.ts";

/** What a room puts up with from one client. */
export const CLIENT_LIMITS = {
  messageBytes: MESSAGE_BYTES,
  /** At once, and again each second. */
  messages: 60,
  /** Previews and changes of side, at once and again each second. */
  searches: 12,
  /** Refused messages at once. One is forgiven each second. */
  strikes: 20,
  /** Unsent bytes past which frames are skipped. A keyframe follows. */
  laggingBytes: 64 * 1024,
  /** Unsent bytes past which, or seconds of skipped frames after which, the client is dropped. */
  stalledBytes: 1024 * 1024,
  stalledSeconds: 10,
} as const;

/** What the `ws` transport's socket has beyond Colyseus's type for it. */
type Socket = { bufferedAmount?: number; terminate?(): void };

/** Milliseconds that a client gets to answer a close, before its socket is destroyed. */
const CLOSING_TIME = 2000;

/** One client's socket, and how it has behaved. */
export class Connection {
  readonly messages = new Allowance(CLIENT_LIMITS.messages, CLIENT_LIMITS.messages);
  readonly searches = new Allowance(CLIENT_LIMITS.searches, CLIENT_LIMITS.searches);
  readonly strikes = new Allowance(CLIENT_LIMITS.strikes, 1);
  private watching: { feed: Feed; viewer: Viewer } | undefined;
  private lastFrameAt = performance.now();
  /** A large battle's keyframe is no sign of a stall. */
  private largestFrame = 0;

  constructor(
    readonly client: Client,
    readonly seat: Seat,
  ) {}

  private get socket(): Socket {
    return this.client.ref as Socket;
  }

  get isStalled(): boolean {
    if ((this.socket.bufferedAmount ?? 0) > CLIENT_LIMITS.stalledBytes + this.largestFrame) return true;
    return !this.isKeepingUp && performance.now() - this.lastFrameAt > 1000 * CLIENT_LIMITS.stalledSeconds;
  }

  private get isKeepingUp(): boolean {
    return (
      this.client.state === ClientState.JOINED &&
      (this.socket.bufferedAmount ?? 0) <= CLIENT_LIMITS.laggingBytes
    );
  }

  /** Sends the latest frame, unless the client is behind. Returns the bytes sent. */
  show(feed: Feed): number {
    if (!this.isKeepingUp) return 0;
    if (this.watching?.feed !== feed) this.watching = { feed, viewer: feed.viewer(this.seat.peer) };
    const frame = this.watching.viewer();
    if (!frame) return 0;
    this.client.sendBytes(Channel.bytes, frame);
    this.lastFrameAt = performance.now();
    this.largestFrame = Math.max(this.largestFrame, frame.length);
    return frame.length;
  }

  tell(notice: Notice): void {
    this.client.send(Channel.notice, notice);
  }

  /** A close frame holds at most 123 bytes of reason. */
  close(code: number, reason: string): void {
    this.client.leave(code, reason);
    setTimeout(() => this.socket.terminate?.(), CLOSING_TIME).unref();
  }
}
