import type { MatchMakerDriver, Presence } from "@colyseus/core";
import * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { readOrThrow } from "../../model/problems.ts";
import { fields } from "../../model/values.ts";
import { matchMaker } from "./colyseus.ts";
import { BEAT, type Lease, type Tenant } from "./lease.ts";
import { Ledger } from "./ledger.ts";
import { guardListings } from "./listings.ts";
import { logOption, type Log } from "./log.ts";
import { checkPackages, FOR_REDIS } from "./packages.ts";
import { Rescue } from "./rescue.ts";

/** What `joinCluster` takes. */
export type ClusterOptions = {
  /** A `redis://` or `rediss://` URL. */
  redis: string;
  /** The URL at which clients and other processes reach this one, and no other. */
  address: string;
  /** Default: errors go to the console. */
  log?: Log;
};

/** This process's part among those that share a Redis. Give it to `battleRoom`. */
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
  hold(room: string, name: string, tenant: Tenant): Lease;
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
const RETRY_GAP = 250;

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
  const retryStrategy = (): number => RETRY_GAP;
  // A checkpoint that cannot be saved now is never saved: a newer one follows.
  const own = new Redis(url, {
    retryStrategy,
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    commandTimeout: BEAT,
  });
  let trouble = "";
  own.on("error", (error: Error) => (trouble ||= error.message));
  await own.connect().catch(() => {
    own.disconnect();
    throw new InputError(
      `Redis at ${new URL(url).host} cannot be used (${trouble}); start it, or correct its URL`,
    );
  });
  // Colyseus does not catch its commands' failures, so they wait for Redis instead.
  const patient = new Redis(url, { retryStrategy, maxRetriesPerRequest: null });
  const presence = new RedisPresence(patient);
  // Each closes its own connection at a shutdown. Failures are reported through `own`.
  const listings = patient.duplicate().on("error", () => undefined);

  const ledger = new Ledger(own, () => ({ process: matchMaker.processId, address }));
  const rescue = new Rescue(ledger, address, log);
  own.on("close", () => rescue.loseTouch());
  await rescue.look();
  const { host, pathname } = new URL(address);
  return {
    serverOptions: {
      presence,
      driver: guardListings(new RedisDriver(listings), (room) => ledger.isHeldElsewhere(room, listings)),
      publicAddress: host + pathname.replace(/\/$/, ""),
    },
    get isConnected() {
      return rescue.isInTouch;
    },
    get servers() {
      return rescue.servers;
    },
    get addresses() {
      return rescue.addresses;
    },
    hold: (room, name, tenant) => rescue.hold(room, name, tenant),
    checkpointOf: (room) => rescue.claims.get(room)?.checkpoint,
    async close() {
      rescue.stop();
      // Its answer comes after those of the last checkpoints.
      await own.quit().catch(() => own.disconnect());
      for (const connection of [patient, listings, presence["sub"]]) connection.disconnect();
    },
  };
}
