import { setTimeout as pause } from "node:timers/promises";
import type { AuthContext, Client, Room as ColyseusRoom } from "@colyseus/core";
import { groundPicture } from "../../../formats/ground-picture.ts";
import { Closed } from "../../../formats/wire/messages.ts";
import type { Battle } from "../../../index.ts";
import { PAST_LIMIT } from "../../../model/values.ts";
import { runInRealTime } from "../../node/real-time.ts";
import type { Lease } from "../cluster/lease.ts";
import { CloseCode, matchMaker, Protocol, Room, RoomInternalState, ServerError } from "../colyseus.ts";
import { checkCredentials, type Credentials } from "./authenticate.ts";
import { transportProblem } from "./client-socket.ts";
import { trimReservations } from "./reservations.ts";
import { readRoomOptions, type BattleRoomOptions } from "./room-options.ts";
import { RoomSession } from "./room-session.ts";

/** What is pictured of a host's terrain that states no bounds. */
const DEFAULT_BOUNDS = { min: { x: -256, y: -256 }, max: { x: 256, y: 256 } };

/** Colyseus's own one-byte messages. */
const PROTOCOL_MESSAGES = new Set<number>([Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING]);

/** Clients that may be on their way to a room, for each of its seats. */
const RESERVATIONS_A_SEAT = 4;

const FAILED_TO_OPEN = "the room failed to open; the server's log says why";

/** A room class for `server.define("battle", …)`. It runs one match after another while anyone has a seat. */
export function battleRoom(options: BattleRoomOptions): new () => ColyseusRoom {
  const settings = readRoomOptions(options);
  const { cluster, log, metrics } = settings;
  const ground = groundPicture(settings.battle.terrain, DEFAULT_BOUNDS);
  let running = 0;

  return class BattleRoom extends Room {
    // There is no Schema to patch, and with no rate at all Colyseus starts a quicker timer.
    override patchRate = 1000;
    /** Undefined once the room has closed. */
    private session: RoomSession | undefined;
    private lease: Lease | undefined;
    private hasMoved = false;
    private stopped: Promise<void> | undefined;
    private disposed: Promise<void> | undefined;
    private ticking: { battle: Battle; stop(): void } | undefined;

    /** A process that has none leaves a dead one's rooms to the others. */
    static get hasSpace(): boolean {
      return running < settings.maxRooms;
    }

    static override onAuth(_token: string, _options: unknown, context: AuthContext): Promise<Credentials> {
      return checkCredentials(context, settings);
    }

    // What a client sends to `create` is never read.
    override async onCreate(): Promise<void> {
      if (!BattleRoom.hasSpace)
        throw new Error(`this server is ${PAST_LIMIT} ${settings.maxRooms} rooms; try later`);
      const checkpoint = cluster?.checkpointOf(this.roomId);
      const session = this.open(checkpoint);
      this.session = session;
      running++;
      metrics.rooms++;
      this.lease = cluster?.hold(this.roomId, this.roomName, {
        checkpoint: () => this.guarded(({ matches }) => (matches.opening ? undefined : matches.checkpoint())),
        onLost: () => this.close(Closed.moved, "the battle goes on in another process"),
      });
      await session.matches.opening;
      if (!this.session) throw new Error(FAILED_TO_OPEN);
      log.info(
        { room: this.roomId, tick: session.matches.battle.ticks },
        checkpoint ? "room resumed" : "room opened",
      );
      this.interceptMessages();
      this.interceptReservations();
      this.keepTicking(session);
      this.updateListing(session);
    }

    override async onJoin(
      client: Client,
      joinOptions: unknown,
      credentials: Credentials = { identity: {} },
    ): Promise<void> {
      const problem = transportProblem(client);
      if (problem) {
        log.error({}, problem);
        throw new ServerError(Closed.refused, problem);
      }
      await this.session?.matches.opening;
      await this.lease?.settled();
      const result = this.guarded((session) => {
        session.setServers(cluster?.servers ?? []);
        return session.enter(client, joinOptions, credentials);
      });
      if (!result) throw new ServerError(Closed.full, "the room has closed");
      if (!result.ok)
        throw new ServerError(
          result.reason === "overCapacity" ? Closed.full : Closed.refused,
          result.message,
        );
      this.guarded((session) => this.updateListing(session));
    }

    override async onLeave(client: Client, code?: number): Promise<void> {
      await this.lease?.settled();
      this.guarded((session) => {
        session.exit(client, code === CloseCode.CONSENTED);
        this.updateListing(session);
      });
    }

    override onBeforeShutdown(): void {
      const { lease } = this;
      if (!lease) return this.close(Closed.ended, "the server has shut down");
      lease.handOver();
      this.close(Closed.moved, "the server has shut down");
    }

    override onDispose(): Promise<void> | undefined {
      this.release(Closed.ended, "the room has closed");
      return this.stopped;
    }

    private open(checkpoint: Uint8Array | undefined): RoomSession {
      try {
        return new RoomSession(settings, this.roomId, ground, (error) => this.fail(error), checkpoint);
      } catch (error) {
        log.error({ room: this.roomId, err: error }, "room failed to open");
        throw new Error(FAILED_TO_OPEN, { cause: error });
      }
    }

    /** Colyseus sends a request for a seat to this process's copy of a room, even if another process now runs it. */
    private interceptReservations(): void {
      const reserve = this["_reserveSeat"].bind(this);
      this["_reserveSeat"] = async (...request: unknown[]): Promise<boolean> => {
        await this.lease?.settled();
        if (!this.session && this.hasMoved) {
          await this.disposed;
          return matchMaker.remoteRoomCall(this.roomId, "_reserveSeat" as keyof ColyseusRoom, request);
        }
        trimReservations(this["_reservedSeats"], RESERVATIONS_A_SEAT * settings.seats);
        return this.session !== undefined && reserve(...request);
      };
    }

    /** Colyseus decodes a message before any hook sees it, trusts the lengths in it, and drops a client with no reason. */
    private interceptMessages(): void {
      const passOn = this["_onMessage"].bind(this);
      this["_onMessage"] = (client: Client, bytes: Buffer): void =>
        this.guarded((session) => {
          if (bytes.length !== 1 || !PROTOCOL_MESSAGES.has(bytes[0]))
            session.receive(client, bytes, this.lease?.isValid === false);
          else if (session.admits(client)) passOn(client, bytes);
        });
    }

    private keepTicking({ matches: { battle } }: RoomSession): void {
      if (this.ticking?.battle === battle) return;
      const step = (): void =>
        this.guarded((session) => {
          if (this.lease?.isValid === false) return;
          session.step();
          if (cluster) session.setServers(cluster.servers);
          this.updateListing(session);
          this.keepTicking(session);
        });
      this.ticking = { battle, stop: runInRealTime(battle, { speed: settings.speed, step }) };
    }

    /** A full room is offered to no newcomer, and one with an empty seat waits for its holder. */
    private updateListing({ matches }: RoomSession): void {
      const { seats } = matches;
      this.autoDispose = seats.size === 0;
      this.setPrivate(seats.size >= settings.seats && matches.surplusSeats().length === 0).catch((error) =>
        log.warn({ room: this.roomId, err: error }, "room not listed"),
      );
    }

    /** An error ends this room, and no other. */
    private guarded<Value>(work: (session: RoomSession) => Value): Value | undefined {
      try {
        return this.session && work(this.session);
      } catch (error) {
        this.fail(error);
      }
    }

    private fail(error: unknown): void {
      metrics.failedRooms++;
      log.error({ room: this.roomId, err: error }, "room failed");
      this.close(Closed.ended, "the battle met an error");
    }

    private close(code: number, reason: string): void {
      this.hasMoved ||= code === Closed.moved;
      this.release(code, reason);
      this.disposed ??= this.dispose(code).catch((error) =>
        log.error({ room: this.roomId, err: error }, "room failed to close"),
      );
    }

    private async dispose(code: number): Promise<void> {
      // A room cannot be disconnected while Colyseus is still creating it.
      do {
        await pause(10);
        if (this["_internalState"] === RoomInternalState.DISPOSING) return;
      } while (matchMaker.getLocalRoomById(this.roomId) !== this);
      const disconnected = this.disconnect(code);
      // Colyseus would keep the room until its last reservation had expired.
      this["_events"].emit("dispose");
      await disconnected;
    }

    private release(code: number, reason: string): void {
      const { session } = this;
      if (!session) return;
      this.session = undefined;
      running--;
      metrics.rooms--;
      this.ticking?.stop();
      this.lease?.end();
      session.closeAll(code, reason);
      log.info({ room: this.roomId, tick: session.matches.battle.ticks, reason }, "room closed");
      this.stopped = session.matches
        .stop()
        .catch((error) => log.error({ room: this.roomId, err: error }, "room failed to stop"));
    }
  };
}
