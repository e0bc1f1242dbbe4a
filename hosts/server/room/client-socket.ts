import type { Client } from "@colyseus/core";
import type { Feed, Viewer } from "../../../formats/wire/feed.ts";
import { Channel, MESSAGE_BYTES, type ServerMessage } from "../../../formats/wire/messages.ts";
import { ClientState, Server } from "../colyseus.ts";
import type { Seat } from "./seats.ts";
import type { TokenBucket } from "./token-bucket.ts";

/** The limits on one client. */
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

export type RateLimits = Record<"messages" | "searches" | "strikes", TokenBucket>;

/** What the `ws` transport's socket has beyond Colyseus's type for it. */
type Socket = { bufferedAmount: number; terminate(): void; _socket?: { remoteAddress?: string } };

export const socketOf = (client: Client): Socket => client.ref as unknown as Socket;

/** Another transport's socket does not say how much is unsent, so one client could fill the process's memory. */
export function transportProblem(client: Client): string | undefined {
  const socket = socketOf(client);
  if (typeof socket.bufferedAmount === "number" && typeof socket.terminate === "function") return undefined;
  const { name } = (Server.current?.transport ?? client).constructor;
  return `the room cannot run on ${name}; use the WebSocketTransport of @colyseus/ws-transport`;
}

/** Milliseconds that a client gets to answer a close, before its socket is destroyed. */
const CLOSE_TIMEOUT = 2000;

/** One client's socket. */
export class ClientSocket {
  private watching: { feed: Feed; viewer: Viewer } | undefined;
  private lastFrameAt = performance.now();
  /** Allowed for, so that a large keyframe is not taken for a stall. */
  private largestFrame = 0;

  constructor(
    readonly client: Client,
    readonly seat: Seat,
    readonly limits: RateLimits,
  ) {}

  private get socket(): Socket {
    return socketOf(this.client);
  }

  get isStalled(): boolean {
    if (this.socket.bufferedAmount > CLIENT_LIMITS.stalledBytes + this.largestFrame) return true;
    return !this.isKeepingUp && performance.now() - this.lastFrameAt > 1000 * CLIENT_LIMITS.stalledSeconds;
  }

  private get isKeepingUp(): boolean {
    return (
      this.client.state === ClientState.JOINED && this.socket.bufferedAmount <= CLIENT_LIMITS.laggingBytes
    );
  }

  /** Sends the latest frame, unless the client is behind. Returns the bytes sent. */
  sendFrame(feed: Feed): number {
    if (!this.isKeepingUp) return 0;
    if (this.watching?.feed !== feed) this.watching = { feed, viewer: feed.viewer(this.seat.peer) };
    const frame = this.watching.viewer();
    if (!frame) return 0;
    this.client.sendBytes(Channel.bytes, frame);
    this.lastFrameAt = performance.now();
    this.largestFrame = Math.max(this.largestFrame, frame.length);
    return frame.length;
  }

  send(notice: ServerMessage): void {
    this.client.send(Channel.notice, notice);
  }

  /** A close frame holds at most 123 bytes of reason. */
  close(code: number, reason: string): void {
    this.client.leave(code, reason);
    setTimeout(() => this.socket.terminate(), CLOSE_TIMEOUT).unref();
  }
}
