import { LIMITS } from "../model/limits.ts";

/** Lets each peer give a burst of orders, refilled in battle time. It is outside the hash. */
export class RateLimit {
  /** When each peer's allowance is full again, in ticks times the allowance, which keeps it a whole number. */
  readonly fullAt = new Map<string, number>();

  constructor(private readonly tickRate: number) {}

  /** Spends one order of a peer's allowance, if there is one. */
  allows(peer: string, tick: number): boolean {
    const now = tick * LIMITS.peerOrders;
    const fullAt = Math.max(now, this.fullAt.get(peer) ?? 0) + this.tickRate;
    if (fullAt - now > LIMITS.peerOrders * this.tickRate) return false;
    this.fullAt.set(peer, fullAt);
    // An allowance outlasts its peer, so that leaving and joining again does not refill it.
    if (this.fullAt.size > LIMITS.peers)
      for (const [other, at] of this.fullAt) if (at <= now) this.fullAt.delete(other);
    return true;
  }
}
