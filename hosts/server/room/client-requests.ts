import type * as z from "zod";
import { clientRequestSchema, Channel, refuseOversized } from "../../../formats/wire/messages.ts";
import type { Result } from "../../../index.ts";
import { refuseMalformed } from "../../../model/problems.ts";
import { refuse } from "../../../model/result.ts";
import { PAST_LIMIT } from "../../../model/values.ts";
import { Protocol } from "../colyseus.ts";
import { CLIENT_LIMITS, type ClientSocket } from "./client-socket.ts";
import type { MatchSeries } from "./match-series.ts";

type ClientRequest = z.output<typeof clientRequestSchema>;

/** Milliseconds of work that count as one search. A long one costs more, so no client takes over 3% of a core. */
const SEARCH_TIME = 2.5;

const UNREADABLE = refuse("invalid", `a message must be JSON, sent as bytes of type ${Channel.bytes}`);

/** Reads a client's whole WebSocket message. `id` is null where none can be found in it. */
export function readRequest(bytes: Buffer): { id: number | null; read: Result<{ request: ClientRequest }> } {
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

/** Does what a client asks, as the peer of its own seat. */
export function answer(
  request: Exclude<ClientRequest, { type: "host" }>,
  connection: ClientSocket,
  matches: MatchSeries,
): Result {
  const { seat } = connection;
  const { battle } = matches;
  switch (request.type) {
    case "order":
      return seat.side === null ? SPECTATOR_REFUSAL : battle.order(seat.peer, request.order);
    case "preview":
      return seat.side === null
        ? SPECTATOR_REFUSAL
        : asSearch(connection, () => battle.preview({ peer: seat.peer }, request.order));
    case "enter":
      return asSearch(connection, () => {
        const result = matches.move(seat, request);
        if (result.ok) seat.isChoosing = false;
        if (result.ok && request.name && !seat.isNamedByHost) seat.name = request.name;
        return result;
      });
  }
}

const SPECTATOR_REFUSAL = refuse("noAuthority", "a spectator gives no orders; join a side");

function asSearch({ limits: { searches } }: ClientSocket, work: () => Result): Result {
  if (!searches.take())
    return refuse("rateLimited", `${PAST_LIMIT} ${CLIENT_LIMITS.searches} searches a second`);
  const began = performance.now();
  const result = work();
  searches.charge(Math.max(0, (performance.now() - began) / SEARCH_TIME - 1));
  return result;
}
