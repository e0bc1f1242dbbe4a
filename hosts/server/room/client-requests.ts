import type * as z from "zod";
import type { Feed } from "../../../formats/wire/feed.ts";
import { Channel, clientRequestSchema, refuseOversized } from "../../../formats/wire/messages.ts";
import type { Result } from "../../../index.ts";
import { refuseMalformed } from "../../../model/problems.ts";
import { refuse } from "../../../model/result.ts";
import { PAST_LIMIT } from "../../../model/values.ts";
import { Protocol } from "../colyseus.ts";
import { CLIENT_LIMITS, type ClientSocket } from "./client-socket.ts";
import { awaitHook, hookFailed } from "./hooks.ts";
import type { MatchSeries } from "./match-series.ts";
import type { RoomSettings } from "./room-options.ts";
import { holdsPromise } from "../../../model/host-code.ts";

type ParsedRequest = z.output<typeof clientRequestSchema>;

/** Milliseconds of work that count as one search. A long one costs more, so no client takes over 3% of a core. */
const SEARCH_TIME = 2.5;

const UNREADABLE = refuse("invalid", `a message must be JSON, sent as bytes of type ${Channel.bytes}`);
const SPECTATOR_REFUSAL = refuse("noAuthority", "a spectator gives no orders; join a side");

/** Reads a client's whole WebSocket message. `id` is null where none can be found in it. */
export function readRequest(bytes: Buffer): { id: number | null; read: Result<{ request: ParsedRequest }> } {
  const oversized = refuseOversized(bytes.length);
  if (oversized || bytes[0] !== Protocol.ROOM_DATA_BYTES || bytes[1] !== Channel.bytes)
    return { id: null, read: oversized ?? UNREADABLE };
  try {
    const json = JSON.parse(bytes.toString("utf8", 2));
    const parsed = clientRequestSchema.safeParse(json);
    return {
      id: Number.isInteger(json?.id) ? json.id : null,
      read: parsed.success ? { ok: true, request: parsed.data } : refuseMalformed(parsed.error),
    };
  } catch {
    return { id: null, read: UNREADABLE };
  }
}

/** Does what a client asks, as the peer of its own seat. Undefined means that the reply is sent later. */
export function handleRequest(
  request: ParsedRequest,
  socket: ClientSocket,
  matches: MatchSeries,
  feed: Feed,
  settings: RoomSettings,
): Result | undefined {
  const { seat } = socket;
  const { peer } = seat;
  const { battle, seating } = matches;
  switch (request.type) {
    case "order":
      if (seat.side === null) return SPECTATOR_REFUSAL;
      return feed.refuseOrder(peer, request.order) ?? battle.order(peer, request.order);
    case "preview":
      if (seat.side === null) return SPECTATOR_REFUSAL;
      return asSearch(
        socket,
        () => feed.refusePreview(peer, request.order) ?? battle.preview({ peer }, request.order),
      );
    case "enter":
      return asSearch(socket, () => {
        const result = seating.move(seat, request);
        if (result.ok && request.name && !seat.isNamedByHost) seat.name = request.name;
        return result;
      });
    case "host": {
      const { onMessage, log } = settings;
      if (!onMessage) return refuse("invalid", "this room takes no messages of the host's own");
      // A throw, a rejection or a reply that cannot be sent fails this one message.
      replyLater(socket, request.id, () => onMessage(battle, peer, request.data)).catch((err) => {
        log.error({ room: matches.id, peer, err }, "onMessage failed");
        socket.send({ type: "reply", id: request.id, result: hookFailed("onMessage") });
      });
    }
  }
}

async function replyLater(socket: ClientSocket, id: number, getReply: () => unknown): Promise<void> {
  const result = { ok: true, reply: await awaitHook("onMessage", getReply()) } as const;
  if (holdsPromise(result))
    throw new Error("onMessage returned a value with a promise inside it; await that");
  socket.send({ type: "reply", id, result });
}

function asSearch({ limits: { searches } }: ClientSocket, work: () => Result): Result {
  if (!searches.take())
    return refuse("rateLimited", `${PAST_LIMIT} ${CLIENT_LIMITS.searches} searches a second`);
  const began = performance.now();
  const result = work();
  searches.charge(Math.max(0, (performance.now() - began) / SEARCH_TIME - 1));
  return result;
}
