import {
  CloseCode,
  ErrorCode,
  Protocol,
  Room,
  ServerError,
  type AuthContext,
  type Client,
} from "@colyseus/core";
import { groundPicture } from "../../formats/ground-picture.ts";
import { Closed } from "../../formats/wire/messages.ts";
import type { Battle } from "../../index.ts";
import { PAST_LIMIT } from "../../model/values.ts";
import { runInRealTime } from "../node/real-time.ts";
import { Hall } from "./hall.ts";
import type { Lease } from "./lease.ts";
import { readRoomOptions, type BattleRoomOptions, type Identity } from "./room-options.ts";

/** What is pictured of a host's terrain that states no bounds. */
const SURROUNDINGS = { min: { x: -256, y: -256 }, max: { x: 256, y: 256 } };

/** Colyseus's own one-byte messages. */
const HOUSEKEEPING = new Set<number>([Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING]);

/** A room class for `server.define("battle", …)`. It runs one match after another while anyone has a seat. */
export function battleRoom(options: BattleRoomOptions): new () => Room {
  const settings = readRoomOptions(options);
  const { authenticate, cluster, log, metrics } = settings;
  const ground = groundPicture(settings.battle.terrain, SURROUNDINGS);
  let running = 0;

  return class BattleRoom extends Room {
    // There is no Schema to patch, and with no rate at all Colyseus starts a quicker timer.
    override patchRate = 1000;
    // Seats are counted by the hall. Colyseus's own cap would lock out players who are coming back.
    override maxClients = 4 * settings.seats;
    /** Undefined once the room has closed. */
    private hall: Hall | undefined;
    private lease: Lease | undefined;
    private ticking: { battle: Battle; stop(): void } | undefined;

    /** A process that has none leaves a dead one's rooms to the others. */
    static get hasSpace(): boolean {
      return running < settings.maxRooms;
    }

    static override async onAuth(token: string, _options: unknown, context: AuthContext): Promise<unknown> {
      const identity = authenticate ? await authenticate(context) : true;
      if (identity) return identity;
      const given = token ? "did not accept the token" : "was given no token";
      throw new ServerError(
        ErrorCode.AUTH_FAILED,
        `the host's authentication ${given}; pass one that it knows as connect's "auth"`,
      );
    }

    // What a client sends to `create` is never read.
    override onCreate(): void {
      if (!BattleRoom.hasSpace)
        throw new Error(`this server is ${PAST_LIMIT} ${settings.maxRooms} rooms; try later`);
      const checkpoint = cluster?.checkpointOf(this.roomId);
      const hall = this.open(checkpoint);
      this.hall = hall;
      running++;
      metrics.rooms++;
      log.info(
        { room: this.roomId, tick: hall.matches.battle.ticks },
        checkpoint ? "room resumed" : "room opened",
      );
      this.lease = cluster?.hold(this.roomId, this.roomName, {
        checkpoint: () => this.fenced(() => hall.matches.checkpoint()),
        onLost: () => this.close(Closed.moved, "the battle goes on in another process"),
      });
      this.screenMessages();
      this.keepTicking(hall);
      this.advertise(hall);
    }

    override onJoin(client: Client, greeting: unknown, identity: Identity = {}): void {
      const result = this.fenced((hall) => {
        hall.pointTo(cluster?.servers ?? []);
        return hall.enter(client, greeting, identity);
      });
      if (!result) throw new ServerError(Closed.full, "the room has closed");
      if (!result.ok)
        throw new ServerError(
          result.reason === "overCapacity" ? Closed.full : Closed.refused,
          result.message,
        );
      this.fenced((hall) => this.advertise(hall));
    }

    override onLeave(client: Client, code?: number): void {
      this.fenced((hall) => hall.exit(client, code === CloseCode.CONSENTED));
    }

    override onBeforeShutdown(): void {
      const { lease } = this;
      if (!lease) return this.close(Closed.ended, "the server has shut down");
      lease.handOver();
      this.close(Closed.moved, "the server has shut down");
    }

    override onDispose(): void {
      this.release(Closed.ended, "the room has closed");
    }

    private open(checkpoint: Uint8Array | undefined): Hall {
      try {
        return new Hall(settings, this.roomId, ground, checkpoint);
      } catch (error) {
        log.error({ room: this.roomId, err: error }, "room failed to open");
        throw new Error("the room failed to open; the server's log says why", { cause: error });
      }
    }

    /** Colyseus decodes a message before any hook sees it, trusts the lengths in it, and drops a client with no reason. */
    private screenMessages(): void {
      const passOn = this["_onMessage"].bind(this);
      this["_onMessage"] = (client: Client, bytes: Buffer): void =>
        this.fenced((hall) => {
          if (!hall.admits(client)) return;
          if (bytes.length === 1 && HOUSEKEEPING.has(bytes[0])) passOn(client, bytes);
          else hall.hear(client, bytes);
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
    private advertise({ matches: { seats } }: Hall): void {
      this.autoDispose = seats.size === 0;
      this.setPrivate(seats.size >= settings.seats).catch((error) =>
        log.warn({ room: this.roomId, err: error }, "room not listed"),
      );
    }

    /** An error ends this room, and no other. */
    private fenced<Value>(work: (hall: Hall) => Value): Value | undefined {
      try {
        return this.hall && work(this.hall);
      } catch (error) {
        metrics.failedRooms++;
        log.error({ room: this.roomId, err: error }, "room failed");
        this.close(Closed.ended, "the battle met an error");
      }
    }

    private close(code: number, reason: string): void {
      this.release(code, reason);
      // A room cannot be disconnected while Colyseus is still creating it.
      setImmediate(() => void this.disconnect(code));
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
      try {
        hall.matches.stop();
      } catch (error) {
        log.error({ room: this.roomId, err: error }, "room failed to stop");
      }
    }
  };
}
