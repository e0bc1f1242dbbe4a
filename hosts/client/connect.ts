import {
  BehaviorSubject,
  concat,
  defer,
  firstValueFrom,
  retry,
  Subject,
  throwError,
  timer,
  type Observable,
} from "rxjs";
import type { GroundPicture } from "../../formats/ground-picture.ts";
import { Closed, ROOM_NAME, type JoinOptions } from "../../formats/wire/messages.ts";
import { Mirror } from "../../formats/wire/mirror.ts";
import type { BattleEvent } from "../../model/events.ts";
import { InputError } from "../../model/input-error.ts";
import type { Order } from "../../model/orders.ts";
import type { Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { TroopClass } from "../../model/troops.ts";
import type { Preview } from "../../model/views.ts";
import { OFFLINE, openConnection, type Connection, type UnnumberedRequest } from "./connection.ts";

/** What takes a seat back: plain JSON, and as secret as a password. */
export type Ticket = { room: string; token: string };

/** What `connect` takes. */
export type ConnectOptions = {
  /** Leave it out to spectate. */
  side?: string;
  troop?: TroopClass;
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

/** The state of a connection. */
export type Link =
  { state: "connected" | "reconnecting" } | { state: "closed"; code: number; reason: string };

/** A player's or spectator's end of a room. It reconnects by itself. */
export interface BattleClient {
  /** The id that the room gave this player. */
  readonly peer: string;
  /** Keep it to come back after a reload. */
  readonly ticket: Ticket;
  /** The sides that can be joined. */
  readonly sides: readonly string[];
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
  order(order: Order): Promise<Result<{ order: string }>>;
  /** Where an order would leave them. Nothing changes. */
  preview(order: Order): Promise<Result<{ squads: Preview[] }>>;
  /** Joins a side, changes side, or with null spectates. */
  enter(side: string | null, choices?: { troop?: TroopClass; name?: string }): Promise<Result>;
  /** Sends JSON to the host's `onMessage`. */
  send(data: unknown): Promise<Result<{ reply: unknown }>>;
  /** Closes the connection, and keeps the place for the grace period. */
  disconnect(): void;
  /** Closes the connection, and gives the place up. */
  leave(): void;
}

/** Milliseconds. */
const RETRY_DELAY = 300;
const MAX_BUFFERED = 20;
const NORMAL_CLOSURE = 1000;
/** What Colyseus answers when the host's authentication says no. */
const AUTH_FAILED = 525;
const FINAL = new Set<unknown>([
  AUTH_FAILED,
  Closed.misbehaved,
  Closed.replaced,
  Closed.ended,
  Closed.refused,
]);

const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

/** Joins a battle on a Colyseus server. It resolves once the mirror shows the battle, or throws the server's reason. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<BattleClient> {
  if (!/^(http|ws)s?:\/\//i.test(url) || !URL.canParse(url))
    throw new InputError(
      `connect(url): ${quote(String(url))} is not a full address; give one such as http://127.0.0.1:2567`,
    );
  const { side, troop, name, choosing, ticket, auth, roomName = ROOM_NAME, retrySeconds = 30 } = options;
  const mirror = new Mirror();
  const frames$ = new Subject<number>();
  const events$ = new Subject<BattleEvent>();
  const link$ = new BehaviorSubject<Link>({ state: "connected" });
  // What the battle says to a newcomer arrives before anyone can subscribe.
  const buffered: BattleEvent[] = [];
  let servers: string[] = [];

  async function open(at: string, roomId: string | undefined, joinOptions: JoinOptions): Promise<Connection> {
    const opened = await openConnection({ url: at, roomName, roomId, auth }, joinOptions, {
      onFrame(frame) {
        mirror.apply(frame);
        frames$.next(mirror.tick);
      },
      onMessage(notice) {
        if (notice.type === "servers") servers = notice.servers;
        if (notice.type !== "event") return;
        if (events$.observed) events$.next(notice.event);
        else if (buffered.push(notice.event) > MAX_BUFFERED) buffered.shift();
      },
      onClose: (code, reason) => (FINAL.has(code) ? finish(code, reason) : void reconnect(code, reason)),
    });
    servers = opened.servers;
    return opened;
  }

  function finish(code: number, reason: string): void {
    if (link$.value.state === "closed") return;
    link$.next({ state: "closed", code, reason });
    for (const stream of [frames$, events$, link$]) stream.complete();
  }

  const isClosed = (): boolean => link$.value.state === "closed";

  async function reconnect(code: number, reason: string): Promise<void> {
    if (isClosed()) return;
    link$.next({ state: "reconnecting" });
    const deadline = performance.now() + 1000 * retrySeconds;
    for (let attempt = 0; performance.now() < deadline && !isClosed(); attempt++) {
      const known = [...new Set([url, ...servers].map((server) => new URL(server).href))];
      try {
        connection = await open(known[attempt % known.length], connection.roomId, {
          token: connection.token,
        });
        return isClosed() ? connection.close(false) : link$.next({ state: "connected" });
      } catch (error) {
        if (FINAL.has(codeOf(error))) return finish(codeOf(error) as number, (error as Error).message);
        await firstValueFrom(timer(RETRY_DELAY));
      }
    }
    finish(code, reason || "the connection was lost");
  }

  function close(forGood: boolean): void {
    if (link$.value.state === "connected") connection.close(forGood);
    finish(NORMAL_CLOSURE, forGood ? "left" : "disconnected");
  }

  const request = <Reply>(body: UnnumberedRequest): Promise<Result<Reply>> =>
    (link$.value.state === "connected" ? connection.request(body) : Promise.resolve(OFFLINE)) as Promise<
      Result<Reply>
    >;

  const roomId = ticket?.room ?? options.room;
  // Others may fill a room between its being offered and this client's arrival; the next offer is another room.
  const lostTheRace = (error: unknown): boolean => !roomId && codeOf(error) === Closed.full;
  let connection = await firstValueFrom(
    defer(() => open(url, roomId, { side, troop, name, choosing, token: ticket?.token })).pipe(
      retry({
        count: 5,
        delay: (error) => (lostTheRace(error) ? timer(RETRY_DELAY) : throwError(() => error)),
      }),
    ),
  );

  return {
    peer: connection.peer,
    ticket: { room: connection.roomId, token: connection.token },
    sides: connection.sides,
    ground: connection.ground,
    mirror,
    frames$: frames$.asObservable(),
    events$: defer(() => concat(buffered.splice(0), events$)),
    link$: link$.asObservable(),
    order: (order) => request({ type: "order", order }),
    preview: (order) => request({ type: "preview", order }),
    enter: (chosen, choices) => request({ type: "enter", side: chosen, ...choices }),
    send: (data) => request({ type: "host", data }),
    disconnect: () => close(false),
    leave: () => close(true),
  };
}
