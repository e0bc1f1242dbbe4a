import { matchMaker } from "./colyseus.ts";
import { Lease, type Tenant } from "./lease.ts";
import { LEASE_TIME, type Ledger } from "./ledger.ts";
import type { Log } from "./log.ts";
import { promisesToLeave, serveProbes, stillRuns, type ProbeResponder } from "./probes.ts";
import { digestOf } from "./seats.ts";

/** Milliseconds. */
const LOOK_GAP = 500;
/** Other processes that a client is told of. */
const MOST_SERVERS = 3;

/** Watches for rooms whose process has died, and resumes them in this one. */
export class Rescue implements ProbeResponder {
  /** The rooms that are being claimed or opened. The lease counts from the claim. */
  readonly claims = new Map<string, { validUntil: number; checkpoint?: Uint8Array }>();
  servers: readonly string[] = [];
  addresses: readonly string[] = [];
  /** When Redis will have been back long enough for every living process to have renewed its leases. Null while it is away. */
  private trustFrom: number | null = performance.now() + LEASE_TIME;
  /** The processes that could take a room from this one. */
  private others: string[] = [];
  private readonly leases = new Map<string, Lease>();
  /** Until when this process has promised to leave each room alone. */
  private readonly promises = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly address: string,
    private readonly log: Log,
  ) {}

  get isInTouch(): boolean {
    return this.trustFrom !== null;
  }

  hold(room: string, name: string, tenant: Tenant): Lease {
    serveProbes(this);
    const askOthers = async (): Promise<boolean> => {
      const answers = this.others.map((address) => promisesToLeave(address, room, this.ledger.key));
      return (await Promise.all(answers)).every(Boolean);
    };
    const validUntil = this.claims.get(room)?.validUntil ?? Infinity;
    const onEnd = (): void => void this.leases.delete(room);
    const lease = new Lease(this.ledger, { room, name, validUntil, askOthers, onEnd }, tenant);
    this.leases.set(room, lease);
    return lease;
  }

  runs(room: string): boolean {
    return this.leases.get(room)?.isValid ?? false;
  }

  promise(room: string, key: string): boolean {
    if (digestOf(key) !== digestOf(this.ledger.key) || this.claims.has(room) || this.runs(room)) return false;
    this.promises.set(room, performance.now() + LEASE_TIME);
    return true;
  }

  loseTouch(error?: unknown): void {
    if (this.isInTouch && !this.isStopped)
      this.log.warn({ err: error }, "Redis is away; battles go on without checkpoints");
    this.trustFrom = null;
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  /** Looks now, and again every so often. */
  async look(): Promise<void> {
    serveProbes(this);
    for (const [room, until] of this.promises) if (until < performance.now()) this.promises.delete(room);
    try {
      const { lapsed, living, known } = await this.ledger.report();
      if (!this.isInTouch) this.log.info({}, "Redis is back");
      this.trustFrom ??= performance.now() + LEASE_TIME;
      this.addresses = known;
      this.noteLiving(living);
      // A Redis that has just come back has yet to hear from every process.
      const earlier = performance.now() < this.trustFrom ? this.others : [];
      this.others = [...new Set([...earlier, ...living])].filter((address) => address !== this.address);
      if (matchMaker.state === matchMaker.MatchMakerState.READY) {
        // Listings are lost when Redis restarts empty.
        await matchMaker.restoreMissingRoomCaches();
        if (performance.now() >= (this.trustFrom ?? Infinity))
          await Promise.all(lapsed.map((room) => this.takeOver(room)));
      }
    } catch (error) {
      this.loseTouch(error);
    }
    if (!this.isStopped) this.timer = setTimeout(() => void this.look(), LOOK_GAP);
  }

  /** Those that follow this one round a ring, so that no process is everyone's second choice; then this one. */
  private noteLiving(living: string[]): void {
    // A Redis that has come back empty has yet to hear from the others.
    if (living.length < 2 && this.servers.length > 0) return;
    const own = living.sort().indexOf(this.address);
    const others = [...living.slice(own + 1), ...living.slice(0, own)];
    this.servers = [...others.slice(0, MOST_SERVERS), this.address];
  }

  private async takeOver(room: string): Promise<void> {
    if (matchMaker.getLocalRoomById(room)) return;
    const { address, name } = await this.ledger.entryOf(room);
    if (name !== null && !this.hasSpace(name)) return;
    if (address !== null && address !== this.address && (await stillRuns(address, room))) return;
    if (this.promises.has(room)) return;
    const validUntil = performance.now() + LEASE_TIME;
    this.claims.set(room, { validUntil });
    try {
      const checkpoint = await this.ledger.claim(room);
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
