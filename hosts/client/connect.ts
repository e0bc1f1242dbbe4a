import { concat, defer, type Observable } from "rxjs";
import type { GroundPicture } from "../../formats/ground-picture.ts";
import { ROOM_NAME, type Link } from "../../formats/wire/messages.ts";
import type { Mirror } from "../../formats/wire/mirror.ts";
import type { Axes } from "../../model/axes.ts";
import type { BattleEvent } from "../../model/events.ts";
import { InputError } from "../../model/input-error.ts";
import type { Order } from "../../model/orders.ts";
import type { Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { TroopName } from "../../model/troops.ts";
import type { Preview } from "../../model/views.ts";
import { RoomLink } from "./room-link.ts";

/** What takes a seat back: plain JSON, and as secret as a password. */
export type Ticket = { room: string; token: string };

/** What `connect` takes. */
export type ConnectOptions = {
  /** Leave it out to spectate. */
  side?: string;
  troop?: TroopName;
  /** True while a person is still picking a side: the lobby does not count this client until `enter`. */
  choosing?: boolean;
  /** What others see. */
  name?: string;
  /** The id of one room. Default: any that has a seat, or a new one. */
  room?: string;
  /** The name under which the host defined the room. Default "battle". */
  roomName?: string;
  /** Handed to the host's `authenticate`. */
  auth?: string;
  /** From an earlier connection, to be the same peer again. */
  ticket?: Ticket;
  /** Seconds for which a lost connection is tried again. Default 30. */
  retrySeconds?: number;
};

/** A player's or spectator's end of a room. It reconnects by itself. `Given` is the orders that it may send. */
export interface BattleClient<Given extends { type: string } = Order> {
  /** The id that the room gave this player. */
  readonly peer: string;
  /** Keep it to come back after a reload. */
  readonly ticket: Ticket;
  /** The sides that can be joined. */
  readonly sides: readonly string[];
  /** The troops that a player may choose from. */
  readonly troops: readonly string[];
  /** The orders in the host's registry. */
  readonly hostOrders: readonly { name: string; needsFields: boolean }[];
  /** Which way y grows, seen from above. */
  readonly axes: Axes;
  /** Null on an open plain. */
  readonly ground: GroundPicture | null;
  /** The battle as this client sees it. */
  readonly mirror: Mirror;
  /** The tick of each frame, once the mirror shows it. */
  readonly frames$: Observable<number>;
  /** Chat, the match's events, and what becomes of this player's orders. The last few wait for a subscriber. */
  readonly events$: Observable<BattleEvent>;
  /** The connection's present state, then each change. */
  readonly link$: Observable<Link>;
  /** Orders this player's own squads. */
  order(order: Given): Promise<Result<{ order: string }>>;
  /** Where an order would leave them. Nothing changes. */
  preview(order: Given): Promise<Result<{ squads: Preview[] }>>;
  /** Joins a side, changes side, or with null spectates. */
  enter(side: string | null, choices?: { troop?: TroopName; name?: string }): Promise<Result>;
  /** Sends JSON to the host's `onMessage`. */
  send(data: unknown): Promise<Result<{ reply: unknown }>>;
  /** Closes the connection, and keeps the place for the grace period. */
  disconnect(): void;
  /** Closes the connection, and gives the place up. */
  leave(): void;
}

/** Joins a battle on a Colyseus server. It resolves once the mirror shows the battle, or throws the server's reason. */
export async function connect<Given extends { type: string } = Order>(
  url: string,
  options: ConnectOptions = {},
): Promise<BattleClient<Given>> {
  if (!/^(http|ws)s?:\/\//i.test(url) || !URL.canParse(url))
    throw new InputError(
      `connect(url): ${quote(String(url))} is not a full address; give one such as http://127.0.0.1:2567`,
    );
  const { side, troop, name, choosing, ticket, auth, roomName = ROOM_NAME, retrySeconds = 30 } = options;
  const roomId = ticket?.room ?? options.room;
  const joinOptions = { side, troop, name, choosing, token: ticket?.token };
  const link = new RoomLink({ url, roomName, roomId, auth }, joinOptions, retrySeconds);
  await link.start();

  const { welcome, host } = link;
  return {
    peer: welcome.peer,
    ticket: { room: welcome.roomId, token: welcome.token },
    sides: welcome.sides,
    troops: welcome.troops,
    hostOrders: welcome.hostOrders,
    axes: welcome.axes,
    ground: welcome.ground,
    mirror: link.mirror,
    frames$: host.guarded("frames$", link.frames$),
    events$: host.guarded(
      "events$",
      defer(() => concat(link.bufferedEvents.splice(0), link.events$)),
    ),
    link$: host.guarded("link$", link.link$),
    order: (order) => link.request({ type: "order", order }),
    preview: (order) => link.request({ type: "preview", order }),
    enter: (chosen, choices) => link.request({ type: "enter", side: chosen, ...choices }),
    send: (data) => link.request({ type: "host", data }),
    disconnect: () => link.close(false),
    leave: () => link.close(true),
  };
}
