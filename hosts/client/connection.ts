import type { Room } from "@colyseus/sdk";
import {
  Channel,
  refuseOversized,
  type ClientRequest,
  type ServerMessage,
} from "../../formats/wire/messages.ts";
import { refuse, type Result } from "../../model/result.ts";
import { MAY_TRY_RECONNECT } from "./join-room.ts";

/** What the SDK puts before a message: its kind and its type. */
const HEADER_BYTES = 2;

export const OFFLINE = refuse("wrongState", "not connected to the server");

type Listeners = {
  onFrame(frame: Uint8Array): void;
  onMessage(message: Exclude<ServerMessage, { type: "reply" }>): void;
  /** Called each second in which no frame came. */
  onSilence(seconds: number): void;
  onClose(code: number, reason: string): void;
};

type WithoutId<Request> = Request extends unknown ? Omit<Request, "id"> : never;

/** A request before it is given an id. */
export type UnnumberedRequest = WithoutId<ClientRequest>;

/** One open socket to a room. It matches replies to requests. */
export class Connection {
  private readonly waiting = new Map<number | null, (result: Result) => void>();
  private nextId = 0;

  constructor(
    private readonly room: Room,
    listeners: Listeners,
  ) {
    // Counted, and not read off a clock, so that a pause at this end is not taken for silence at the other.
    let silence = 0;
    const watch = setInterval(() => ++silence > 1 && listeners.onSilence(silence), 1000);
    room.onMessage(Channel.notice, (message: ServerMessage) => {
      if (message.type === "reply") this.resolve(message.id, message.result);
      else listeners.onMessage(message);
    });
    room.onMessage(Channel.bytes, (frame: Uint8Array) => {
      silence = 0;
      listeners.onFrame(frame);
    });
    room.onLeave((code, reason = "") => {
      clearInterval(watch);
      for (const id of this.waiting.keys()) this.resolve(id, OFFLINE);
      listeners.onClose(code, reason);
    });
  }

  async request(body: UnnumberedRequest): Promise<Result> {
    if (!this.room.connection.isOpen) return OFFLINE;
    const id = this.nextId++;
    let bytes: Uint8Array;
    try {
      bytes = new TextEncoder().encode(JSON.stringify({ ...body, id }));
    } catch {
      return refuse("invalid", "the request cannot be written as JSON; send plain data");
    }
    const oversized = refuseOversized(HEADER_BYTES + bytes.length);
    if (oversized) return oversized;
    this.room.sendBytes(Channel.bytes, bytes);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  close(forGood: boolean): void {
    if (this.room.connection.isOpen) void this.room.leave(forGood);
  }

  /** Closes at once, with no wait for the other end. */
  abort(reason: string): void {
    this.room.connection.close(MAY_TRY_RECONNECT, reason);
  }

  private resolve(id: number | null, result: Result): void {
    this.waiting.get(id)?.(result);
    this.waiting.delete(id);
  }
}
