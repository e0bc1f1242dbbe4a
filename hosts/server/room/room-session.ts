import type { Client } from "@colyseus/core";
import type { GroundPicture } from "../../../formats/ground-picture.ts";
import { hasFog, seesAll } from "../../../formats/wire/feed-options.ts";
import { Feed } from "../../../formats/wire/feed.ts";
import { Closed, joinOptionsSchema } from "../../../formats/wire/messages.ts";
import type { Battle, BattleEvent, Result } from "../../../index.ts";
import { refuseMalformed } from "../../../model/problems.ts";
import { refuse } from "../../../model/result.ts";
import { PAST_LIMIT } from "../../../model/values.ts";
import { clientAddress, networkOf } from "../client-address.ts";
import { audienceOf, eventForPeer, eventUnderFog } from "./audience.ts";
import type { Credentials } from "./authenticate.ts";
import { handleRequest, readRequest } from "./client-requests.ts";
import { CLIENT_LIMITS, ClientSocket, socketOf } from "./client-socket.ts";
import { MatchSeries, type MatchListeners } from "./match-series.ts";
import type { RoomSettings } from "./room-options.ts";
import { SeatRateLimits } from "./seat-rate-limits.ts";
import { hashOf, newToken } from "../tokens.ts";
import type { Seat } from "./seats.ts";

/** Refusals that an honest client does not keep earning. */
const STRIKE_REASONS = new Set(["invalid", "overLimit", "rateLimited"]);

const PAUSED = refuse("wrongState", "the room is paused for a moment; try again");

/** A room's matches, and the connections that play and watch them. */
export class RoomSession {
  readonly matches: MatchSeries;
  private readonly connections = new Map<Client, ClientSocket>();
  private readonly limits = new SeatRateLimits();
  private latestFeed: { of: Battle; feed: Feed } | undefined;
  private servers: readonly string[] = [];

  constructor(
    private readonly settings: RoomSettings,
    private readonly room: string,
    private readonly ground: GroundPicture | null,
    onClose: (code: number, reason: string) => void,
    checkpoint?: Uint8Array,
  ) {
    const listeners: MatchListeners = {
      onEvent: (event) => this.forwardEvent(event),
      onClose: (code, reason) => {
        for (const client of this.connections.keys()) this.forget(client)?.close(Closed[code], reason);
        onClose(Closed[code], reason);
      },
    };
    this.matches = new MatchSeries(settings, room, listeners, checkpoint);
  }

  /** Seats a newcomer, or gives a seat back to the holder of its token. */
  enter(client: Client, joinOptions: unknown, { identity, address: forwarded }: Credentials): Result {
    const parsed = joinOptionsSchema.safeParse(joinOptions);
    if (!parsed.success) return refuseMalformed(parsed.error);
    const { token: shown, ...choices } = parsed.data;
    const token = shown ?? newToken();
    const digest = hashOf(token);
    const address = networkOf(forwarded ?? clientAddress(socketOf(client)._socket?.remoteAddress, null, 0));
    const { seating, battle } = this.matches;

    // The battle greets a newcomer before their connection is listed.
    const early: BattleEvent[] = [];
    const listening = battle.events$.subscribe((event) => early.push(event));
    const seated = shown
      ? seating.reclaim(digest, identity)
      : seating.admit({ ...choices, identity, sessionId: client.sessionId, digest, address });
    listening.unsubscribe();
    if (!seated.ok) return seated;

    const { seat } = seated;
    seat.address = address;
    const earlier = this.connectionOf(seat.peer);
    if (earlier)
      this.forget(earlier.client)?.close(Closed.replaced, "the seat was taken back from another window");
    const connection = new ClientSocket(client, seat, this.limits.of(seat, seating.seats));
    this.connections.set(client, connection);
    this.settings.metrics.clients++;
    const { ground, servers } = this;
    connection.send({
      type: "welcome",
      peer: seat.peer,
      token,
      sides: seating.sides,
      troops: this.settings.offeredTroops,
      hostOrders: battle.hostOrders(),
      axes: battle.settings.axes,
      ground,
      servers: [...servers],
    });
    for (const event of early)
      if (event.type === "chat" && event.to === seat.peer) connection.send({ type: "event", event });
    this.logSeat("info", seat, shown ? "client returned" : "client joined");
    return seated;
  }

  /** A connection has closed. Its seat is kept unless the client gave it up. */
  exit(client: Client, forGood: boolean): void {
    const seat = this.forget(client)?.seat;
    if (!seat) return;
    if (forGood) this.matches.seating.remove(seat.peer);
    else this.matches.seating.drop(seat);
    this.logSeat("info", seat, forGood ? "client left" : "client disconnected");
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
    if (isPaused || this.matches.isOpening) return this.reply(connection, id, PAUSED);
    const { request } = read;
    const result = handleRequest(request, connection, this.matches, this.feed, this.settings);
    if (!result) return;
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
    for (const connection of this.connections.values())
      connection.send({ type: "servers", servers: [...servers] });
  }

  /** That of the battle that is running. */
  private get feed(): Feed {
    const { battle } = this.matches;
    if (this.latestFeed?.of !== battle) {
      const { sight, canSee, spectatorsSee, unitData, squadData, sideData, log } = this.settings;
      const onError = (err: Error): void => log.error({ room: this.room, err }, err.message);
      const options = { sight, canSee, spectatorsSee, unitData, squadData, sideData, onError };
      this.latestFeed = { of: battle, feed: new Feed(battle, options) };
    }
    return this.latestFeed.feed;
  }

  private takeMessage(connection: ClientSocket, id: number | null): boolean {
    if (connection.limits.messages.take()) return true;
    const refusal = refuse("rateLimited", `${PAST_LIMIT} ${CLIENT_LIMITS.messages} messages a second`);
    this.reply(connection, id, refusal);
    return false;
  }

  private sendFrame(): void {
    const { matches, settings } = this;
    const began = performance.now();
    const { feed } = this;
    const { battle, seating, startsIn, outcome } = matches;
    feed.capture({ nameOf: (peer) => seating.seats.get(peer)?.name, startsIn, winners: outcome.winners });
    for (const connection of this.connections.values()) {
      if (hasFog(settings)) seating.shown.note(connection.seat, battle);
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
    this.logSeat("warn", connection.seat, `client dropped: ${why}`);
    this.settings.metrics.droppedClients++;
    this.exit(connection.client, code === Closed.misbehaved);
    connection.close(code, `the client was dropped: ${why}`);
  }

  private forwardEvent(event: BattleEvent): void {
    const audience = audienceOf(event, this.matches.battle);
    if (audience === "everyone") this.tellEveryone(event);
    else if (audience)
      this.connectionOf(audience.peer)?.send({
        type: "event",
        event: eventForPeer(event, this.feed, audience.peer),
      });
  }

  private tellEveryone(event: BattleEvent): void {
    const { settings, matches } = this;
    for (const connection of this.connections.values()) {
      const { side } = connection.seat;
      const told = seesAll(settings, side) ? event : eventUnderFog(event, matches.battle, side);
      if (told) connection.send({ type: "event", event: told });
    }
  }

  private connectionOf(peer: string): ClientSocket | undefined {
    for (const connection of this.connections.values()) if (connection.seat.peer === peer) return connection;
  }

  private forget(client: Client): ClientSocket | undefined {
    const connection = this.connections.get(client);
    if (this.connections.delete(client)) this.settings.metrics.clients--;
    return connection;
  }

  private logSeat(level: "info" | "warn", { peer, side }: Seat, message: string): void {
    this.settings.log[level]({ room: this.room, peer, side }, message);
  }
}
