/** Milliseconds without a checkpoint after which a room may be taken over. */
export const LEASE_TIME = 3000;
/** Milliseconds between checkpoints. */
export const CHECKPOINT_INTERVAL = 1000;

export type Save = {
  name: string;
  /** Undefined keeps the last one. */
  checkpoint: Uint8Array | undefined;
  leaseTime: number;
  /** Whether to save a room of which Redis has no entry. */
  mayCreate: boolean;
};

/** What a lease needs of the store. It names no type of ioredis, which a single server does not install. */
export type LeaseStore = { save(room: string, save: Save): Promise<boolean>; erase(room: string): void };

/** What a lease needs of its room. */
export type LeasedRoom = {
  /** Undefined if there is nothing to save just now. The last checkpoint is then kept. */
  checkpoint(): Uint8Array | undefined;
  /** Another process has the room, or has had it. */
  onLost(): void;
};

type LeaseTerms = {
  room: string;
  name: string;
  /** By `performance.now()`. A new room's is Infinity: until it is first saved, nobody can take it. */
  validUntil: number;
  /** Whether every other process promises not to take the room for `LEASE_TIME`. */
  askOthers(): Promise<boolean>;
  onEnd(): void;
};

/** A process's right to run one room, renewed with each checkpoint. */
export class Lease {
  private validUntil: number;
  private timer: NodeJS.Timeout | undefined = setInterval(() => void this.renew(), CHECKPOINT_INTERVAL);
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly store: LeaseStore,
    private readonly terms: LeaseTerms,
    private readonly holder: LeasedRoom,
  ) {
    this.validUntil = terms.validUntil;
  }

  /** False once another process may have taken the room. Only Redis can make it true again. */
  get isValid(): boolean {
    return performance.now() < this.validUntil;
  }

  /** Resolves once the lease is valid, or has ended. */
  async settled(): Promise<void> {
    while (this.timer && !this.isValid) await new Promise<void>((wake) => this.waiting.push(wake));
  }

  /** Saves a last checkpoint, for another process to take at once. */
  handOver(): void {
    const checkpoint = this.holder.checkpoint();
    // With Redis away, the lease runs out by itself.
    if (this.stopRenewing()) this.save(checkpoint, 0).catch(() => undefined);
  }

  /** Lets the lease run out, and leaves the checkpoint as it is. */
  abandon(): void {
    this.stopRenewing();
  }

  /** The room is over, unless it has been handed on. */
  end(): void {
    if (this.stopRenewing()) this.store.erase(this.terms.room);
  }

  private stopRenewing(): boolean {
    if (!this.timer) return false;
    clearInterval(this.timer);
    this.timer = undefined;
    this.terms.onEnd();
    this.wakeAll();
    return true;
  }

  private wakeAll(): void {
    for (const wake of this.waiting.splice(0)) wake();
  }

  /** After a gap in the lease, a missing entry may mean that another process ran the room to its end. */
  private save(checkpoint: Uint8Array | undefined, leaseTime: number): Promise<boolean> {
    const { room, name } = this.terms;
    return this.store.save(room, { name, checkpoint, leaseTime, mayCreate: this.isValid });
  }

  private async renew(): Promise<void> {
    const checkpoint = this.holder.checkpoint();
    if (!this.timer) return;
    const asked = performance.now();
    this.validUntil = Math.min(this.validUntil, asked + LEASE_TIME);
    try {
      if (await this.save(checkpoint, LEASE_TIME)) this.extendFrom(asked);
      else if (this.stopRenewing()) this.holder.onLost();
    } catch {
      // Redis is away. The others' promises prolong a lease, but say nothing of what happened in a gap.
      const askedOthers = performance.now();
      if (this.isValid && (await this.terms.askOthers())) this.extendFrom(askedOthers);
    }
  }

  private extendFrom(asked: number): void {
    this.validUntil = Math.max(this.validUntil, asked + LEASE_TIME);
    this.wakeAll();
  }
}
