import type * as z from "zod";
import { askSchema, Channel, refuseOversized } from "../../formats/wire/messages.ts";
import type { Result } from "../../index.ts";
import { refuseMalformed } from "../../model/problems.ts";
import { refuse } from "../../model/result.ts";
import { PAST_LIMIT } from "../../model/values.ts";
import { Protocol } from "./colyseus.ts";
import { CLIENT_LIMITS, type Connection } from "./connection.ts";
import type { Matches } from "./matches.ts";

type Ask = z.output<typeof askSchema>;

/** Milliseconds of work that count as one search. A long one costs more, so no client takes over 3% of a core. */
const SEARCH_TIME = 2.5;

const UNREADABLE = refuse("invalid", `a message must be JSON, sent as bytes of type ${Channel.bytes}`);

/** Reads a client's whole WebSocket message. `id` is null where none can be found in it. */
export function readAsk(bytes: Buffer): { id: number | null; read: Result<{ ask: Ask }> } {
  const oversized = refuseOversized(bytes.length);
  if (oversized || bytes[0] !== Protocol.ROOM_DATA_BYTES || bytes[1] !== Channel.bytes)
    return { id: null, read: oversized ?? UNREADABLE };
  try {
    const json = JSON.parse(bytes.toString("utf8", 2));
    const parsed = askSchema.safeParse(json);
    return {
      id: Number.isInteger(json?.id) ? json.id : null,
      read: parsed.success ? { ok: true, ask: parsed.data } : refuseMalformed(parsed.error),
    };
  } catch {
    return { id: null, read: UNREADABLE };
  }
}

/** Does what a client asks, as the peer of its own seat. */
export function answer(
  ask: Exclude<Ask, { type: "host" }>,
  connection: Connection,
  matches: Matches,
): Result {
  const { seat } = connection;
  const { battle } = matches;
  switch (ask.type) {
    case "order":
      return seat.side === null ? WATCHING : battle.order(seat.peer, ask.order);
    case "preview":
      return seat.side === null
        ? WATCHING
        : metered(connection, () => battle.preview({ peer: seat.peer }, ask.order));
    case "enter":
      return metered(connection, () => {
        const result = matches.move(seat, ask);
        if (result.ok) seat.isChoosing = false;
        if (result.ok && ask.name && !seat.isNamedByHost) seat.name = ask.name;
        return result;
      });
  }
}

const WATCHING = refuse("noAuthority", "a spectator gives no orders; join a side");

function metered({ allowances: { searches } }: Connection, work: () => Result): Result {
  if (!searches.take())
    return refuse("rateLimited", `${PAST_LIMIT} ${CLIENT_LIMITS.searches} searches a second`);
  const began = performance.now();
  const result = work();
  searches.charge(Math.max(0, (performance.now() - began) / SEARCH_TIME - 1));
  return result;
}
