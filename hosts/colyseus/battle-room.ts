import { setTimeout as pause } from "node:timers/promises";
import type { AuthContext, Client, Room as ColyseusRoom } from "@colyseus/core";
import { groundPicture } from "../../formats/ground-picture.ts";
import { Closed } from "../../formats/wire/messages.ts";
import type { Battle } from "../../index.ts";
import { PAST_LIMIT } from "../../model/values.ts";
import { runInRealTime } from "../node/real-time.ts";
import { checkCredentials, type Credentials } from "./authenticate.ts";
import { CloseCode, matchMaker, Protocol, Room, RoomInternalState, ServerError } from "./colyseus.ts";
import { transportProblem } from "./connection.ts";
import { Hall } from "./hall.ts";
import type { Lease } from "./lease.ts";
import { trimReservations } from "./reservations.ts";
import { readRoomOptions, type BattleRoomOptions } from "./room-options.ts";

/** What is pictured of a host's terrain that states no bounds. */
const SURROUNDINGS = { min: { x: -256, y: -256 }, max: { x: 256, y: 256 } };

/** Colyseus's own one-byte messages. */
const HOUSEKEEPING = new Set<number>([Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING]);

/** Clients that may be on their way to a room, for each of its seats. */
const RESERVATIONS_A_SEAT = 4;

const FAILED_TO_OPEN = "the room failed to open; the server's log says why";

/** A room class for `server.define("battle", …)`. It runs one match after another while anyone has a seat. */
export function battleRoom(options: BattleRoomOptions): new () => ColyseusRoom {
  const settings = readRoomOptions(options);
  const { cluster, log, metrics } = settings;
  const ground = groundPicture(settings.battle.terrain, SURROUNDINGS);
  let running = 0;

  return class BattleRoom extends Room {
    // There is no Schema to patch, and with no rate at all Colyseus starts a quicker timer.
    override patchRate = 1000;
    /** Undefined once the room has closed. */
    private hall: Hall | undefined;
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
      const hall = this.open(checkpoint);
      this.hall = hall;
      running++;
      metrics.rooms++;
      this.lease = cluster?.hold(this.roomId, this.roomName, {
        checkpoint: () => this.fenced(({ matches }) => (matches.opening ? undefined : matches.checkpoint())),
        onLost: () => this.close(Closed.moved, "the battle goes on in another process"),
      });
      await hall.matches.opening;
      if (!this.hall) throw new Error(FAILED_TO_OPEN);
      log.info(
        { room: this.roomId, tick: hall.matches.battle.ticks },
        checkpoint ? "room resumed" : "room opened",
      );
      this.screenMessages();
      this.screenReservations();
      this.keepTicking(hall);
      this.advertise(hall);
    }

    override async onJoin(
      client: Client,
      greeting: unknown,
      credentials: Credentials = { identity: {} },
    ): Promise<void> {
      const problem = transportProblem(client);
      if (problem) {
        log.error({}, problem);
        throw new ServerError(Closed.refused, problem);
      }
      await this.hall?.matches.opening;
      await this.lease?.settled();
      const result = this.fenced((hall) => {
        hall.pointTo(cluster?.servers ?? []);
        return hall.enter(client, greeting, credentials);
      });
      if (!result) throw new ServerError(Closed.full, "the room has closed");
      if (!result.ok)
        throw new ServerError(
          result.reason === "overCapacity" ? Closed.full : Closed.refused,
          result.message,
        );
      this.fenced((hall) => this.advertise(hall));
    }

    override async onLeave(client: Client, code?: number): Promise<void> {
      await this.lease?.settled();
      this.fenced((hall) => {
        hall.exit(client, code === CloseCode.CONSENTED);
        this.advertise(hall);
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

    private open(checkpoint: Uint8Array | undefined): Hall {
      try {
        return new Hall(settings, this.roomId, ground, (error) => this.fail(error), checkpoint);
      } catch (error) {
        log.error({ room: this.roomId, err: error }, "room failed to open");
        throw new Error(FAILED_TO_OPEN, { cause: error });
      }
    }

    /** Colyseus sends a request for a seat to this process's copy of a room, even if another process now runs it. */
    private screenReservations(): void {
      const reserve = this["_reserveSeat"].bind(this);
      this["_reserveSeat"] = async (...request: unknown[]): Promise<boolean> => {
        await this.lease?.settled();
        if (!this.hall && this.hasMoved) {
          await this.disposed;
          return matchMaker.remoteRoomCall(this.roomId, "_reserveSeat" as keyof ColyseusRoom, request);
        }
        trimReservations(this["_reservedSeats"], RESERVATIONS_A_SEAT * settings.seats);
        return this.hall !== undefined && reserve(...request);
      };
    }

    /** Colyseus decodes a message before any hook sees it, trusts the lengths in it, and drops a client with no reason. */
    private screenMessages(): void {
      const passOn = this["_onMessage"].bind(this);
      this["_onMessage"] = (client: Client, bytes: Buffer): void =>
        this.fenced((hall) => {
          if (bytes.length !== 1 || !HOUSEKEEPING.has(bytes[0]))
            hall.hear(client, bytes, this.lease?.isValid === false);
          else if (hall.admits(client)) passOn(client, bytes);
        });
    }

    private keepTicking({ matches: { battle } }: Hall): void {
      if (this.ticking?.battle === battle) return;
      const step = (): void =>
        this.fenced((hall) => {
          if (this.lease?.isValid === false) return;
          hall.step();
          if (cluster) hall.pointTo(cluster.servers);
          this.advertise(hall);
          this.keepTicking(hall);
        });
      this.ticking = { battle, stop: runInRealTime(battle, { speed: settings.speed, step }) };
    }

    /** A full room is offered to no newcomer, and one with an empty seat waits for its holder. */
    private advertise({ matches }: Hall): void {
      const { seats } = matches;
      this.autoDispose = seats.size === 0;
      this.setPrivate(seats.size >= settings.seats && matches.surplusSeats().length === 0).catch((error) =>
        log.warn({ room: this.roomId, err: error }, "room not listed"),
      );
    }

    /** An error ends this room, and no other. */
    private fenced<Value>(work: (hall: Hall) => Value): Value | undefined {
      try {
        return this.hall && work(this.hall);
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
      const { hall } = this;
      if (!hall) return;
      this.hall = undefined;
      running--;
      metrics.rooms--;
      this.ticking?.stop();
      this.lease?.end();
      hall.closeAll(code, reason);
      log.info({ room: this.roomId, tick: hall.matches.battle.ticks, reason }, "room closed");
      this.stopped = hall.matches
        .stop()
        .catch((error) => log.error({ room: this.roomId, err: error }, "room failed to stop"));
    }
  };
}
