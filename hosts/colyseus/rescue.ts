import type { IncomingMessage, ServerResponse } from "node:http";
import { matchMaker } from "@colyseus/core";
import { LEASE_TIME, type Ledger } from "./ledger.ts";
import type { Log } from "./log.ts";

/** Milliseconds. */
const LOOK_GAP = 500;
const PROBE_TIME = 1000;
/** Other processes that a client is told of. */
const MOST_SERVERS = 3;

const PROBE_PATH = "/musterline/rooms/";

/** Whether a process says that it still runs a room, though it saves no checkpoint of it. */
async function stillRuns(address: string, room: string): Promise<boolean> {
  try {
    const url = address.replace(/\/$/, "") + PROBE_PATH + room;
    const response = await fetch(url, { signal: AbortSignal.timeout(PROBE_TIME), redirect: "error" });
    return (await response.text()) === room;
  } catch {
    return false;
  }
}

/** Middleware that tells another process whether this one still runs a room, and so keeps it from being taken over. */
export function answerProbes(request: IncomingMessage, response: ServerResponse, next: () => void): void {
  if (!request.url?.startsWith(PROBE_PATH)) return next();
  const room = matchMaker.getLocalRoomById(request.url.slice(PROBE_PATH.length))?.roomId;
  response.writeHead(room ? 200 : 404, { "content-type": "text/plain" }).end(room);
}

/** Watches for rooms whose process has died, and resumes them in this one. */
export class Rescue {
  /** The checkpoints of rooms that are being opened. */
  readonly claimed = new Map<string, Uint8Array>();
  servers: readonly string[] = [];
  addresses: readonly string[] = [];
  /** When Redis will have been back long enough for every living process to have renewed its leases. Null while it is away. */
  private trustFrom: number | null = performance.now() + LEASE_TIME;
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
    try {
      const { lapsed, living, known } = await this.ledger.report();
      if (!this.isInTouch) this.log.info({}, "Redis is back");
      this.trustFrom ??= performance.now() + LEASE_TIME;
      this.addresses = known;
      this.noteLiving(living);
      if (matchMaker.state === matchMaker.MatchMakerState.READY) {
        // Listings are lost when Redis restarts empty, and when a process that lost a room removes it.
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
    const checkpoint = await this.ledger.claim(room);
    if (!checkpoint || name === null) return;
    this.claimed.set(room, checkpoint);
    try {
      await matchMaker.handleCreateRoom(name, {}, undefined, room);
    } catch (error) {
      this.log.warn({ room, err: error }, "room not resumed; it is left for another process");
    } finally {
      this.claimed.delete(room);
    }
  }

  private hasSpace(name: string): boolean {
    return (matchMaker.getRoomClass(name) as { hasSpace?: boolean } | undefined)?.hasSpace ?? false;
  }
}
