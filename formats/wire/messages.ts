import * as z from "zod";
import type { Axes } from "../../model/axes.ts";
import type { BattleEvent } from "../../model/events.ts";
import { refuse, type Refusal, type Result } from "../../model/result.ts";
import { troopName } from "../../model/troops.ts";
import { fields, name, PAST_LIMIT, variants } from "../../model/values.ts";
import type { GroundPicture } from "../ground-picture.ts";

/** The name under which `musterline serve` defines its room, and which the client asks for by default. */
export const ROOM_NAME = "battle";

/** Colyseus message types. A client's messages, and the server's frames, go as bytes. */
export const Channel = { bytes: 0, notice: 1 } as const;

/** The most bytes in a client's message, with the two that Colyseus puts first. */
export const MESSAGE_BYTES = 4096;

/** The refusal of a larger one, from either end. */
export const refuseOversized = (bytes: number): Refusal | undefined =>
  bytes > MESSAGE_BYTES
    ? refuse(
        "overLimit",
        `a message of ${bytes} bytes is ${PAST_LIMIT} ${MESSAGE_BYTES} bytes; send less at a time`,
      )
    : undefined;

/** Codes with which a room closes a connection or turns one away. The reason comes with them as text. */
export const Closed = {
  /** It kept sending malformed, oversized or too many messages. The place is lost. */
  misbehaved: 4100,
  /** It stopped reading. The place is kept. */
  stalled: 4101,
  /** Another connection showed this one's ticket. */
  replaced: 4102,
  /** The battle goes on in another process. The place is kept. */
  moved: 4103,
  /** The room met an error, or its server stopped. */
  ended: 4104,
  /** A wrong option, or a ticket that is not known. */
  refused: 4105,
  /** The room has no seat for a newcomer. */
  full: 4106,
} as const;

const place = {
  side: name.nullable().default(null).describe("Null spectates."),
  troop: troopName.optional().describe("The player's troop."),
};

export const joinOptionsSchema = fields({
  ...place,
  name: name.optional().describe("What others see. It gives no rights."),
  choosing: z.boolean().optional().describe("A lobby does not count this client until it has entered."),
  token: name.optional().describe("The secret of a ticket, to take a seat back."),
});

/** What a client sends when it joins. */
export type JoinOptions = z.input<typeof joinOptionsSchema>;

const type = z.literal;

export const clientRequestSchema = variants([
  fields({ type: type("order"), id: z.int(), order: z.unknown() }),
  fields({ type: type("preview"), id: z.int(), order: z.unknown() }),
  fields({ type: type("enter"), id: z.int(), ...place, name: name.optional() }),
  fields({ type: type("host"), id: z.int(), data: z.unknown() }),
]);

/** A client's message, as JSON. It names no peer: the connection does. */
export type ClientRequest = z.input<typeof clientRequestSchema>;

/** What a client learns on each connection. */
export type WelcomeMessage = {
  peer: string;
  token: string;
  /** The sides that can be joined. */
  sides: string[];
  /** Those that a player may choose from. */
  troops: string[];
  hostOrders: { name: string; needsFields: boolean }[];
  axes: Axes;
  ground: GroundPicture | null;
  /** Processes that can lead back to this room. */
  servers: string[];
};

/** A server's message that is not a frame. A reply's id is null where the request could not be read. */
export type ServerMessage =
  | ({ type: "welcome" } & WelcomeMessage)
  | { type: "servers"; servers: string[] }
  | { type: "reply"; id: number | null; result: Result }
  | { type: "event"; event: BattleEvent };

/** The state of a connection. */
export type Link =
  { state: "connected" | "reconnecting" } | { state: "closed"; code: number; reason: string };
