import { LEASE_TIME, type Ledger } from "./ledger.ts";

/** Milliseconds between checkpoints. */
export const BEAT = 1000;

/** What a lease needs of its room. */
export type Tenant = {
  /** Undefined if the room has failed. */
  checkpoint(): Uint8Array | undefined;
  /** Another process has the room. */
  onLost(): void;
};

/** A process's right to run one room, renewed with each checkpoint. */
export class Lease {
  private validUntil = performance.now() + LEASE_TIME;
  private timer: NodeJS.Timeout | undefined = setInterval(() => void this.renew(), BEAT);

  constructor(
    private readonly ledger: Ledger,
    private readonly room: string,
    private readonly name: string,
    private readonly tenant: Tenant,
  ) {}

  /** False in a process that was frozen for so long that it must ask Redis before it runs another tick. */
  get isValid(): boolean {
    return performance.now() < this.validUntil;
  }

  /** Saves a last checkpoint, for another process to take at once. */
  handOver(): void {
    const checkpoint = this.tenant.checkpoint();
    if (checkpoint && this.stopRenewing())
      this.ledger.save(this.room, this.name, checkpoint, 0).catch(leaveToExpire);
  }

  /** The room is over, unless it has been handed on. */
  end(): void {
    if (this.stopRenewing()) this.ledger.erase(this.room).catch(leaveToExpire);
  }

  private stopRenewing(): boolean {
    const { timer } = this;
    clearInterval(timer);
    this.timer = undefined;
    return timer !== undefined;
  }

  private async renew(): Promise<void> {
    const asked = performance.now();
    const checkpoint = this.tenant.checkpoint();
    if (!checkpoint) return;
    // Without Redis the battle goes on. A process that can reach Redis asks this one before it takes over.
    const isOurs = await this.ledger.save(this.room, this.name, checkpoint, LEASE_TIME).catch(() => true);
    if (isOurs) this.validUntil = Math.max(this.validUntil, asked + LEASE_TIME);
    else if (this.stopRenewing()) this.tenant.onLost();
  }
}

/** With Redis away, a lease runs out by itself. */
function leaveToExpire(): void {}
