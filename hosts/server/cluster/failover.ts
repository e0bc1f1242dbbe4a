import { matchMaker } from "../colyseus.ts";
import type { Log } from "../log.ts";
import { hashOf } from "../tokens.ts";
import type { CheckpointStore } from "./checkpoint-store.ts";
import { Lease, LEASE_TIME, type LeasedRoom } from "./lease.ts";
import { promisesToLeave, serveProbes, stillRuns, type ProbeResponder } from "./probes.ts";

/** Milliseconds. */
const POLL_INTERVAL = 500;
/** Other processes that a client is told of. */
const MAX_SERVERS = 3;

/** Watches for rooms whose process has died, and resumes them in this one. */
export class Failover implements ProbeResponder {
  /** The rooms that are being claimed or opened. The lease counts from the claim. */
  readonly claims = new Map<string, { validUntil: number; checkpoint?: Uint8Array }>();
  servers: readonly string[] = [];
  addresses: readonly string[] = [];
  /** When Redis will have been back long enough for every living process to have renewed its leases. Null while it is away. */
  private takeoverFrom: number | null = performance.now() + LEASE_TIME;
  /** The processes that could take a room from this one. */
  private others: string[] = [];
  private readonly leases = new Map<string, Lease>();
  /** Until when this process has promised to leave each room alone. */
  private readonly promises = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(
    private readonly store: CheckpointStore,
    private readonly address: string,
    private readonly log: Log,
  ) {}

  get isConnected(): boolean {
    return this.takeoverFrom !== null;
  }

  hold(room: string, name: string, holder: LeasedRoom): Lease {
    serveProbes(this);
    const askOthers = async (): Promise<boolean> => {
      const answers = this.others.map((address) => promisesToLeave(address, room, this.store.key));
      return (await Promise.all(answers)).every(Boolean);
    };
    const validUntil = this.claims.get(room)?.validUntil ?? Infinity;
    const onEnd = (): void => void this.leases.delete(room);
    const lease = new Lease(this.store, { room, name, validUntil, askOthers, onEnd }, holder);
    this.leases.set(room, lease);
    return lease;
  }

  runs(room: string): boolean {
    return this.leases.get(room)?.isValid ?? false;
  }

  promise(room: string, key: string): boolean {
    if (hashOf(key) !== hashOf(this.store.key) || this.claims.has(room) || this.runs(room)) return false;
    this.promises.set(room, performance.now() + LEASE_TIME);
    return true;
  }

  onDisconnected(error?: unknown): void {
    if (this.isConnected && !this.isStopped)
      this.log.warn({ err: error }, "Redis is away; battles go on without checkpoints");
    this.takeoverFrom = null;
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  /** Polls Redis now, and again after each interval. */
  async poll(): Promise<void> {
    serveProbes(this);
    for (const [room, until] of this.promises) if (until < performance.now()) this.promises.delete(room);
    try {
      const { expired, alive, known } = await this.store.report();
      if (!this.isConnected) this.log.info({}, "Redis is back");
      this.takeoverFrom ??= performance.now() + LEASE_TIME;
      this.addresses = known;
      this.updateServers(alive);
      // A Redis that has just come back does not list every process yet.
      const earlier = performance.now() < this.takeoverFrom ? this.others : [];
      this.others = [...new Set([...earlier, ...alive])].filter((address) => address !== this.address);
      if (matchMaker.state === matchMaker.MatchMakerState.READY) {
        // Listings are lost when Redis restarts empty.
        await matchMaker.restoreMissingRoomCaches();
        if (performance.now() >= (this.takeoverFrom ?? Infinity))
          await Promise.all(expired.map((room) => this.takeOver(room)));
      }
    } catch (error) {
      this.onDisconnected(error);
    }
    if (!this.isStopped) this.timer = setTimeout(() => void this.poll(), POLL_INTERVAL);
  }

  /** Lists the next few processes in a ring, and then this one, so that reconnecting clients are spread evenly. */
  private updateServers(alive: string[]): void {
    // A Redis that has come back empty does not list the others yet.
    if (alive.length < 2 && this.servers.length > 0) return;
    const own = alive.sort().indexOf(this.address);
    const others = [...alive.slice(own + 1), ...alive.slice(0, own)];
    this.servers = [...others.slice(0, MAX_SERVERS), this.address];
  }

  private async takeOver(room: string): Promise<void> {
    if (matchMaker.getLocalRoomById(room)) return;
    const { address, name } = await this.store.entryOf(room);
    if (name !== null && !this.hasSpace(name)) return;
    if (address !== null && address !== this.address && (await stillRuns(address, room))) return;
    if (this.promises.has(room)) return;
    const validUntil = performance.now() + LEASE_TIME;
    this.claims.set(room, { validUntil });
    try {
      const checkpoint = await this.store.claim(room);
      if (!checkpoint || name === null) return;
      this.claims.set(room, { validUntil, checkpoint });
      await matchMaker.handleCreateRoom(name, {}, undefined, room);
    } catch (error) {
      this.log.warn({ room, err: error }, "room not resumed; it is left for another process");
    } finally {
      this.claims.delete(room);
    }
  }

  private hasSpace(name: string): boolean {
    return (matchMaker.getRoomClass(name) as { hasSpace?: boolean } | undefined)?.hasSpace ?? false;
  }
}
