import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { LEASE_TIME, type LeaseStore, type Save } from "./lease.ts";

/** Milliseconds for which a checkpoint that nobody takes over is kept. */
const CHECKPOINT_TTL = 120_000;
/** Milliseconds for which a process's address is remembered, since a page that it served may outlive it. */
const ADDRESS_TTL = 86_400_000;

const LEASES = "musterline:leases";
const SERVERS = "musterline:servers";
const CLUSTER_KEY = "musterline:key";
const keyOf = (room: string): string => `musterline:room:${room}`;

// Every time is Redis's own, so that no two clocks are compared.
const NOW = `local time = redis.call('TIME') local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

const SAVE = `${NOW}
  local holder = redis.call('HGET', KEYS[2], 'process')
  if holder ~= ARGV[2] and (holder or ARGV[7] ~= 'true') then return 0 end
  redis.call('HSET', KEYS[2], 'process', ARGV[2], 'address', ARGV[3], 'name', ARGV[4])
  if ARGV[5] ~= '' then redis.call('HSET', KEYS[2], 'checkpoint', ARGV[5]) end
  if ARGV[5] ~= '' or not holder then redis.call('PEXPIRE', KEYS[2], ${CHECKPOINT_TTL}) end
  redis.call('ZADD', KEYS[1], now + ARGV[6], ARGV[1])
  return 1`;

const CLAIM = `${NOW}
  local expiry = redis.call('ZSCORE', KEYS[1], ARGV[1])
  if not expiry or tonumber(expiry) > now then return false end
  local checkpoint = redis.call('HGET', KEYS[2], 'checkpoint')
  if not checkpoint then redis.call('ZREM', KEYS[1], ARGV[1]) return false end
  redis.call('HSET', KEYS[2], 'process', ARGV[2], 'address', ARGV[3], 'claimed', 1)
  redis.call('ZADD', KEYS[1], now + ${LEASE_TIME}, ARGV[1])
  return checkpoint`;

// A room that has changed hands leaves a mark, which refuses a late save from its earlier holder.
const ERASE = `
  if redis.call('HGET', KEYS[2], 'process') ~= ARGV[2] then return end
  local claimed = redis.call('HGET', KEYS[2], 'claimed')
  redis.call('DEL', KEYS[2])
  if claimed then
    redis.call('HSET', KEYS[2], 'process', 'closed')
    redis.call('PEXPIRE', KEYS[2], ${ADDRESS_TTL})
  end
  redis.call('ZREM', KEYS[1], ARGV[1])`;

const REPORT = `${NOW}
  redis.call('ZADD', KEYS[2], now, ARGV[1])
  redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, now - ${ADDRESS_TTL})
  redis.call('SET', KEYS[3], ARGV[2], 'NX')
  return {
    redis.call('GET', KEYS[3]),
    redis.call('ZRANGEBYSCORE', KEYS[1], 0, now),
    redis.call('ZRANGEBYSCORE', KEYS[2], now - ${LEASE_TIME}, '+inf'),
    redis.call('ZRANGE', KEYS[2], 0, -1),
  }`;

/** A process, and the URL at which it is reached. */
type Holder = { process: string; address: string };

/** Who holds each room, and its last checkpoint, in Redis. Each change is one script, and so atomic. */
export class CheckpointStore implements LeaseStore {
  /** A secret that the processes share through Redis, by which they know each other without it. */
  key: string = randomUUID();
  /** Closed rooms that are still to be erased from Redis. */
  private readonly toErase = new Set<string>();

  constructor(
    private readonly redis: Redis,
    private readonly self: () => Holder,
  ) {}

  /** Saves a checkpoint and renews the lease. False if the room has passed to another process. */
  async save(room: string, { name, checkpoint, leaseTime, mayCreate }: Save): Promise<boolean> {
    return (await this.run(SAVE, room, name, Buffer.from(checkpoint ?? []), leaseTime, `${mayCreate}`)) === 1;
  }

  /** Takes a room whose lease has run out, and gives its checkpoint. Only one process can. */
  async claim(room: string): Promise<Uint8Array | null> {
    return (await this.run(CLAIM, room)) as Buffer | null;
  }

  /** If Redis is away, this is tried again with each report, or the closed room would be resumed. */
  erase(room: string): void {
    this.toErase.add(room);
    this.run(ERASE, room).then(
      () => this.toErase.delete(room),
      () => undefined,
    );
  }

  async isHeldElsewhere(room: string, redis: Redis): Promise<boolean> {
    const { process } = this.self();
    return ((await redis.hget(keyOf(room), "process")) ?? process) !== process;
  }

  /** Each is null once the checkpoint has expired. */
  async entryOf(room: string): Promise<Record<"address" | "name", string | null>> {
    const [address, name] = await this.redis.hmget(keyOf(room), "address", "name");
    return { address, name };
  }

  /** Sends this process's heartbeat. Gives the rooms whose leases have run out, and the addresses of processes. */
  async report(): Promise<{ expired: string[]; alive: string[]; known: string[] }> {
    for (const room of this.toErase) this.erase(room);
    const reply = await this.redis.eval(
      REPORT,
      3,
      LEASES,
      SERVERS,
      CLUSTER_KEY,
      this.self().address,
      this.key,
    );
    const [key, expired, alive, known] = reply as [string, ...string[][]];
    this.key = key;
    return { expired, alive, known };
  }

  private run(script: string, room: string, ...rest: (string | number | Buffer)[]): Promise<unknown> {
    const { process, address } = this.self();
    return this.redis.callBuffer("EVAL", script, 2, LEASES, keyOf(room), room, process, address, ...rest);
  }
}
