import type { BattleOf } from "../../../index.ts";
import type { AnyOrders, Names, With, WithRegistry } from "../../../model/registry-names.ts";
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

/** A room class for `server.define("battle", …)`. It runs one match after another while anyone has a seat. */
export function battleRoom<Troop extends string = never, Orders extends AnyOrders = Record<never, never>>(
  options: With<
    BattleRoomOptions<NoInfer<BattleOf<Names<Troop, Orders>>>>,
    { battle: WithRegistry<BattleRoomOptions["battle"], Names<Troop, Orders>> }
  >,
): new () => ColyseusRoom;
export function battleRoom(options: BattleRoomOptions): new () => ColyseusRoom {
  const settings = readRoomOptions(options);
  const { cluster, log, metrics } = settings;
  const ground = groundPicture(settings.battle.terrain, DEFAULT_BOUNDS);
  let running = 0;

  return class BattleRoom extends Room {
    // There is no Schema to patch, and with no rate at all Colyseus starts a quicker timer.
    override patchRate = 1000;
    /** Undefined only in a room that was refused for lack of space. */
    private session!: RoomSession;
    private lease: Lease | undefined;
    /** The battle that has a timer, which ends when that battle is stopped. */
    private ticking: Battle | undefined;
    private disposed: Promise<void> | undefined;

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
      const onClose = (code: number, reason: string): void => this.onClosed(code, reason);
      this.session = new RoomSession(settings, this.roomId, ground, onClose, checkpoint);
      const { matches } = this.session;
      running++;
      metrics.rooms++;
      this.lease = cluster?.hold(this.roomId, this.roomName, {
        checkpoint: () => matches.guard(() => matches.checkpoint()),
        onLost: () => matches.guard(() => matches.send({ type: "LEASE_LOST" })),
      });
      matches.start();
      await matches.opened();
      if (matches.isClosed) throw new Error("the room failed to open; the server's log says why");
      log.info(
        { room: this.roomId, tick: matches.battle.ticks },
        checkpoint ? "room resumed" : "room opened",
      );
      this.interceptMessages();
      this.interceptReservations();
      this.keepTicking();
      this.updateListing();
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
      const { session } = this;
      await session.matches.opened();
      await this.lease?.settled();
      const result = session.matches.guard(() => {
        session.setServers(cluster?.servers ?? []);
        return session.enter(client, joinOptions, credentials);
      });
      if (!result) throw new ServerError(Closed.full, "the room has closed");
      this.updateListing();
      if (!result.ok)
        throw new ServerError(
          result.reason === "overCapacity" ? Closed.full : Closed.refused,
          result.message,
        );
    }

    override async onLeave(client: Client, code?: number): Promise<void> {
      await this.lease?.settled();
      this.session.matches.guard(() => {
        this.session.exit(client, code === CloseCode.CONSENTED);
        this.updateListing();
      });
    }

    override onBeforeShutdown(): void {
      const { matches } = this.session;
      this.lease?.handOver();
      matches.guard(() => matches.send({ type: "SHUT_DOWN" }));
    }

    override async onDispose(): Promise<void> {
      const matches = this.session?.matches;
      matches?.guard(() => matches.send({ type: "EMPTY" }));
      await matches?.cleanedUp;
    }

    /** Colyseus sends a request for a seat to this process's copy of a room, even if another process now runs it. */
    private interceptReservations(): void {
      const { matches } = this.session;
      const reserve = this["_reserveSeat"].bind(this);
      this["_reserveSeat"] = async (...request: unknown[]): Promise<boolean> => {
        await this.lease?.settled();
        if (matches.hasMoved) {
          await this.disposed;
          return matchMaker.remoteRoomCall(this.roomId, "_reserveSeat" as keyof ColyseusRoom, request);
        }
        trimReservations(this["_reservedSeats"], RESERVATIONS_A_SEAT * settings.seats);
        return !matches.isClosed && reserve(...request);
      };
    }

    /** Colyseus decodes a message before any hook sees it, trusts the lengths in it, and drops a client with no reason. */
    private interceptMessages(): void {
      const { session } = this;
      const passOn = this["_onMessage"].bind(this);
      this["_onMessage"] = (client: Client, bytes: Buffer): void =>
        session.matches.guard(() => {
          if (bytes.length !== 1 || !PROTOCOL_MESSAGES.has(bytes[0]))
            session.receive(client, bytes, this.lease?.isValid === false);
          else if (session.admits(client)) passOn(client, bytes);
        });
    }

    private keepTicking(): void {
      const { session } = this;
      const { battle } = session.matches;
      if (this.ticking === battle) return;
      const step = (): void =>
        session.matches.guard(() => {
          if (this.lease?.isValid === false) return;
          session.step();
          if (session.matches.isClosed) return;
          if (cluster) session.setServers(cluster.servers);
          this.updateListing();
          this.keepTicking();
        });
      this.ticking = battle;
      runInRealTime(battle, { speed: settings.speed, step });
    }

    /** A full room is offered to no newcomer, and one with an empty seat waits for its holder. */
    private updateListing(): void {
      const { matches } = this.session;
      this.autoDispose = matches.seating.seats.size === 0;
      this.setPrivate(!matches.hasFreeSeat).catch((error) =>
        log.warn({ room: this.roomId, err: error }, "room not listed"),
      );
    }

    private onClosed(code: number, reason: string): void {
      running--;
      metrics.rooms--;
      // A checkpoint that could not be opened here is left for another process.
      if (this["_internalState"] === RoomInternalState.CREATING) this.lease?.abandon();
      else this.lease?.end();
      log.info({ room: this.roomId, tick: this.session.matches.battle?.ticks, reason }, "room closed");
      this.disposed = this.dispose(code).catch((error) =>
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
  };
}
