import type { MatchMakerDriver, Presence } from "@colyseus/core";
import * as z from "zod";
import { InputError } from "../../../model/input-error.ts";
import { readOrThrow } from "../../../model/problems.ts";
import { fields } from "../../../model/values.ts";
import { matchMaker } from "../colyseus.ts";
import { logOption, type Log } from "../log.ts";
import { checkPackages, FOR_REDIS } from "../packages.ts";
import { CheckpointStore } from "./checkpoint-store.ts";
import { Failover } from "./failover.ts";
import { CHECKPOINT_INTERVAL, type Lease, type LeasedRoom } from "./lease.ts";
import { guardListings } from "./listings.ts";

/** What `joinCluster` takes. */
export type ClusterOptions = {
  /** A `redis://` or `rediss://` URL. */
  redis: string;
  /** The URL at which clients and other processes reach this one, and no other. */
  address: string;
  /** Default: errors go to the console. */
  log?: Log;
};

/** This process's membership of a cluster that shares one Redis. Give it to `battleRoom`. */
export interface Cluster {
  /** Spread it into the options of Colyseus's `Server`. */
  readonly serverOptions: { presence: Presence; driver: MatchMakerDriver; publicAddress: string };
  /** Whether Redis answers. Without it battles go on, but nobody can join or come back. */
  readonly isConnected: boolean;
  /** The addresses of a few other living processes, and then its own. */
  readonly servers: readonly string[];
  /** The address of every process seen in the last day. */
  readonly addresses: readonly string[];
  /** Used by the room, to start saving checkpoints. */
  hold(room: string, name: string, holder: LeasedRoom): Lease;
  /** Used by the room: the checkpoint from which it is being resumed, if it is. */
  checkpointOf(room: string): Uint8Array | undefined;
  /** Call it after the server has shut down. */
  close(): Promise<void>;
}

const optionsSchema = fields({
  redis: z.url({ protocol: /^rediss?$/, error: "must be a URL such as redis://127.0.0.1:6379" }),
  address: z.url({ protocol: /^https?$/, error: "must be a URL such as http://10.0.0.5:2567" }),
  log: logOption,
});

/** Milliseconds between attempts to reach Redis again. */
const RETRY_DELAY = 250;

/** Connects to Redis, and from then on resumes the rooms of any process that dies. */
export async function joinCluster(options: ClusterOptions): Promise<Cluster> {
  const { redis: url, address, log } = readOrThrow(optionsSchema, options, "cluster");
  checkPackages(FOR_REDIS, { mayBeBundled: true });
  // Loaded here, so that a server of one process needs none of them.
  const [{ Redis }, { RedisPresence }, { RedisDriver }] = await Promise.all([
    import("ioredis"),
    import("@colyseus/redis-presence"),
    import("@colyseus/redis-driver"),
  ]).catch((error) => {
    checkPackages(FOR_REDIS);
    throw error;
  });
  const retryStrategy = (): number => RETRY_DELAY;
  // A checkpoint that cannot be saved now is never saved: a newer one follows.
  const own = new Redis(url, {
    retryStrategy,
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    commandTimeout: CHECKPOINT_INTERVAL,
  });
  let firstError = "";
  own.on("error", (error: Error) => (firstError ||= error.message));
  await own.connect().catch(() => {
    own.disconnect();
    throw new InputError(
      `Redis at ${new URL(url).host} cannot be used (${firstError}); start it, or correct its URL`,
    );
  });
  // Colyseus does not catch its commands' failures, so they wait for Redis instead.
  const queueing = new Redis(url, { retryStrategy, maxRetriesPerRequest: null });
  const presence = new RedisPresence(queueing);
  // Each closes its own connection at a shutdown. Failures are reported through `own`.
  const listings = queueing.duplicate().on("error", () => undefined);

  const store = new CheckpointStore(own, () => ({ process: matchMaker.processId, address }));
  const failover = new Failover(store, address, log);
  own.on("close", () => failover.onDisconnected());
  await failover.poll();
  const { host, pathname } = new URL(address);
  return {
    serverOptions: {
      presence,
      driver: guardListings(new RedisDriver(listings), (room) => store.isHeldElsewhere(room, listings)),
      publicAddress: host + pathname.replace(/\/$/, ""),
    },
    get isConnected() {
      return failover.isConnected;
    },
    get servers() {
      return failover.servers;
    },
    get addresses() {
      return failover.addresses;
    },
    hold: (room, name, holder) => failover.hold(room, name, holder),
    checkpointOf: (room) => failover.claims.get(room)?.checkpoint,
    async close() {
      failover.stop();
      // QUIT is answered after the last checkpoints have been saved.
      await own.quit().catch(() => own.disconnect());
      for (const connection of [queueing, listings, presence["sub"]]) connection.disconnect();
    },
  };
}
