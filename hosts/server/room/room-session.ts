import type { Client } from "@colyseus/core";
import type { GroundPicture } from "../../../formats/ground-picture.ts";
import { Feed } from "../../../formats/wire/feed.ts";
import {
  Closed,
  joinOptionsSchema,
  type JoinOptions,
  type ServerMessage,
} from "../../../formats/wire/messages.ts";
import type { Battle, BattleEvent, Result } from "../../../index.ts";
import { refuseMalformed } from "../../../model/problems.ts";
import { refuse } from "../../../model/result.ts";
import { quote } from "../../../model/text.ts";
import { PAST_LIMIT } from "../../../model/values.ts";
import { clientAddress, networkOf } from "../client-address.ts";
import { audienceOf } from "./audience.ts";
import type { Credentials } from "./authenticate.ts";
import { answer, readRequest } from "./client-requests.ts";
import { CLIENT_LIMITS, ClientSocket, socketOf } from "./client-socket.ts";
import { awaitHook, hookFailed } from "./hooks.ts";
import { MatchSeries } from "./match-series.ts";
import type { Identity, RoomSettings } from "./room-options.ts";
import { SeatRateLimits } from "./seat-rate-limits.ts";
import { hashOf, newToken, type Seat } from "./seats.ts";

/** Refusals that an honest client does not keep earning. */
const STRIKE_REASONS = new Set(["invalid", "overLimit", "rateLimited"]);

const PAUSED = refuse("wrongState", "the room is paused for a moment; try again");

/** A room's matches, and the connections that play and watch them. */
export class RoomSession {
  readonly matches: MatchSeries;
  private readonly connections = new Map<Client, ClientSocket>();
  private readonly limits = new SeatRateLimits();
  private feed: { of: Battle; feed: Feed } | undefined;
  private servers: readonly string[] = [];

  constructor(
    private readonly settings: RoomSettings,
    private readonly room: string,
    private readonly ground: GroundPicture | null,
    onError: (error: unknown) => void,
    checkpoint?: Uint8Array,
  ) {
    const onEvent = (event: BattleEvent, battle: Battle): void => this.forwardEvent(event, battle);
    this.matches = new MatchSeries(settings, room, { onEvent, onError }, checkpoint);
  }

  /** Seats a newcomer, or gives a seat back to the holder of its token. */
  enter(client: Client, joinOptions: unknown, credentials: Credentials): Result {
    const parsed = joinOptionsSchema.safeParse(joinOptions);
    if (!parsed.success) return refuseMalformed(parsed.error);
    const { token = newToken() } = parsed.data;
    const { identity } = credentials;
    const address = networkOf(
      credentials.address ?? clientAddress(socketOf(client)._socket?.remoteAddress, null, 0),
    );
    const digest = hashOf(token);
    const seated = parsed.data.token
      ? this.reclaimSeat(digest, identity)
      : this.seat(client, parsed.data, identity, { digest, address });
    if (!seated.ok) return seated;

    const { seat } = seated;
    seat.address = address;
    const connection = new ClientSocket(client, seat, this.limits.of(seat, this.matches.seats));
    this.connections.set(client, connection);
    this.settings.metrics.clients++;
    const { ground, servers, matches } = this;
    connection.send({
      type: "welcome",
      peer: seat.peer,
      token,
      sides: matches.sides,
      ground,
      servers: [...servers],
    });
    for (const event of seated.heard) connection.send({ type: "event", event });
    this.note("info", seat, parsed.data.token ? "client returned" : "client joined");
    return seated;
  }

  /** A connection has closed. Its seat is kept unless the client gave it up. */
  exit(client: Client, forGood: boolean): void {
    const seat = this.forget(client)?.seat;
    if (!seat) return;
    if (forGood) this.matches.remove(seat.peer);
    else this.matches.drop(seat.peer);
    this.note("info", seat, forGood ? "client left" : "client disconnected");
  }

  /** Counts one of Colyseus's own messages against its sender's rate limit, and says whether to go on with it. */
  admits(client: Client): boolean {
    const connection = this.connections.get(client);
    return connection !== undefined && this.takeMessage(connection, null);
  }

  /** While the room `isPaused`, every request is refused. */
  receive(client: Client, bytes: Buffer, isPaused: boolean): void {
    const connection = this.connections.get(client);
    if (!connection) return;
    const { id, read } = readRequest(bytes);
    if (!this.takeMessage(connection, id)) return;
    if (!read.ok) return this.reply(connection, id, read);
    if (isPaused || this.matches.opening) return this.reply(connection, id, PAUSED);
    const { request } = read;
    if (request.type === "host") return this.callOnMessage(connection, request.id, request.data);
    const result = answer(request, connection, this.matches);
    // After a long search, a client cannot know how soon it may ask again.
    const isExcused = request.type === "preview" && !result.ok && result.reason === "rateLimited";
    this.reply(connection, id, result, isExcused);
  }

  /** Runs a tick, and sends a frame if one is due. */
  step(): void {
    const { matches, settings } = this;
    const began = performance.now();
    matches.step();
    settings.metrics.ticks.observe(began);
    const { battle } = matches;
    const ticksAFrame = Math.max(1, Math.round(battle.settings.tickRate / settings.frameRate));
    if (battle.ticks % ticksAFrame === 0 && this.connections.size > 0) this.sendFrame();
  }

  /** Tells every client where else the room can be asked for. */
  setServers(servers: readonly string[]): void {
    if (servers.join() === this.servers.join()) return;
    this.servers = servers;
    this.broadcast({ type: "servers", servers: [...servers] });
  }

  /** Closes every connection, and changes no seat. */
  closeAll(code: number, reason: string): void {
    for (const client of this.connections.keys()) this.forget(client)?.close(code, reason);
  }

  private takeMessage(connection: ClientSocket, id: number | null): boolean {
    if (connection.limits.messages.take()) return true;
    const refusal = refuse("rateLimited", `${PAST_LIMIT} ${CLIENT_LIMITS.messages} messages a second`);
    this.reply(connection, id, refusal);
    return false;
  }

  /** A throw, a rejection or a reply that cannot be sent fails this one message. */
  private callOnMessage(connection: ClientSocket, id: number, data: unknown): void {
    const { onMessage, log } = this.settings;
    const { peer } = connection.seat;
    if (!onMessage)
      return this.reply(connection, id, refuse("invalid", "this room takes no messages of the host's own"));
    const run = async (): Promise<void> => {
      const reply = await awaitHook("onMessage", onMessage(this.matches.battle, peer, data));
      const result = { ok: true, reply } as const;
      connection.send({ type: "reply", id, result });
    };
    run().catch((error) => {
      log.error({ room: this.room, peer, err: error }, "onMessage failed");
      connection.send({ type: "reply", id, result: hookFailed("onMessage") });
    });
  }

  private seat(
    client: Client,
    { side = null, troop, name, choosing }: JoinOptions,
    identity: Identity,
    { digest, address }: { digest: string; address: string },
  ): Result<{ seat: Seat; heard: BattleEvent[] }> {
    const { matches, settings } = this;
    if (identity.peer !== undefined && matches.seats.has(identity.peer))
      return refuse("notOwner", `${quote(identity.peer)} already has a seat; come back with its ticket`);
    for (const peer of matches.surplusSeats()) matches.remove(peer);
    if (matches.seats.size >= settings.seats)
      return refuse("overCapacity", `the room's ${settings.seats} seats are taken`);
    const { enlistment } = identity;
    const peer = identity.peer ?? matches.abandonedPeer(address, enlistment) ?? client.sessionId;
    const seat: Seat = {
      peer,
      side,
      troop,
      name: identity.name ?? name ?? peer,
      isNamedByHost: identity.name !== undefined,
      isAnonymous: identity.peer === undefined,
      isChoosing: choosing,
      digest,
      enlistment,
    };
    // What the battle says to a newcomer comes before their connection is listed.
    const heard: BattleEvent[] = [];
    const hearing = matches.battle.events$.subscribe(
      (event) => event.type === "chat" && event.to === seat.peer && heard.push(event),
    );
    const result = matches.admit(seat);
    hearing.unsubscribe();
    return result.ok ? { ok: true, seat, heard } : result;
  }

  private reclaimSeat(digest: string, { peer }: Identity): Result<{ seat: Seat; heard: BattleEvent[] }> {
    const seat = [...this.matches.seats.values()].find((held) => held.digest === digest);
    if (!seat || (peer ?? seat.peer) !== seat.peer)
      return refuse("unknown", "the ticket is not known here, or its seat has been given up; join again");
    const earlier = this.connectionOf(seat.peer);
    if (earlier)
      this.forget(earlier.client)?.close(Closed.replaced, "the seat was taken back from another window");
    this.matches.reconnect(seat.peer);
    return { ok: true, seat, heard: [] };
  }

  private sendFrame(): void {
    const { matches, settings } = this;
    const began = performance.now();
    if (this.feed?.of !== matches.battle) this.feed = { of: matches.battle, feed: new Feed(matches.battle) };
    const { feed } = this.feed;
    feed.capture({ nameOf: (peer) => matches.seats.get(peer)?.name, startsIn: matches.startsIn });
    for (const connection of this.connections.values()) {
      if (connection.isStalled) this.kick(connection, Closed.stalled, "it stopped reading");
      else settings.metrics.sentBytes += connection.sendFrame(feed);
    }
    settings.metrics.frames.observe(began);
  }

  private reply(connection: ClientSocket, id: number | null, result: Result, isExcused = false): void {
    connection.send({ type: "reply", id, result });
    if (result.ok || isExcused || !STRIKE_REASONS.has(result.reason) || connection.limits.strikes.take())
      return;
    this.kick(
      connection,
      Closed.misbehaved,
      `too many of its messages were refused, the last as ${result.reason}`,
    );
  }

  private kick(connection: ClientSocket, code: number, why: string): void {
    this.note("warn", connection.seat, `client dropped: ${why}`);
    this.settings.metrics.droppedClients++;
    this.exit(connection.client, code === Closed.misbehaved);
    connection.close(code, `the client was dropped: ${why}`);
  }

  private forwardEvent(event: BattleEvent, battle: Battle): void {
    const audience = audienceOf(event, battle);
    if (audience === "everyone") this.broadcast({ type: "event", event });
    else if (audience) this.connectionOf(audience.peer)?.send({ type: "event", event });
  }

  private broadcast(notice: ServerMessage): void {
    for (const connection of this.connections.values()) connection.send(notice);
  }

  private connectionOf(peer: string): ClientSocket | undefined {
    for (const connection of this.connections.values()) if (connection.seat.peer === peer) return connection;
  }

  private forget(client: Client): ClientSocket | undefined {
    const connection = this.connections.get(client);
    if (this.connections.delete(client)) this.settings.metrics.clients--;
    return connection;
  }

  private note(level: "info" | "warn", { peer, side }: Seat, message: string): void {
    this.settings.log[level]({ room: this.room, peer, side }, message);
  }
}
