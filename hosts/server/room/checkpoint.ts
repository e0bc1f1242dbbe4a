import { deflateSync, inflateSync } from "node:zlib";
import { decode, encode } from "@msgpack/msgpack";
import type { LeftParty } from "./left-parties.ts";
import type { SavedOutcome } from "./outcome.ts";
import type { Seat } from "./seats.ts";

/** All that another process needs to resume a room. Fields may be added, but none renamed: Redis outlives a release. */
export type RoomCheckpoint = {
  match: number;
  /** The battle's tick at which the lobby ends or, once the match is decided, at which the next one opens. */
  dueAt: number | null;
  sides: string[];
  seats: Seat[];
  parties?: LeftParty[];
  outcome?: SavedOutcome;
  sidesShown?: [peer: string, side: string][];
  battle: Uint8Array;
};

export const encodeCheckpoint = (checkpoint: RoomCheckpoint): Uint8Array =>
  deflateSync(encode(checkpoint, { ignoreUndefined: true }), { level: 1 });

export const decodeCheckpoint = (bytes: Uint8Array): RoomCheckpoint =>
  decode(inflateSync(bytes)) as RoomCheckpoint;
