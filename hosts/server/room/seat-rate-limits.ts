import { CLIENT_LIMITS, type RateLimits } from "./client-socket.ts";
import type { Seat } from "./seats.ts";
import { TokenBucket } from "./token-bucket.ts";

const isSameClient = (one: Seat, other: Seat): boolean =>
  one.isAnonymous && other.isAnonymous ? one.address === other.address : one.peer === other.peer;

/** Each seat's rate limits. Reconnecting clears no debt, and nor does leaving and taking a new seat. */
export class SeatRateLimits {
  private readonly bySeat = new Map<Seat, RateLimits>();

  /** `seats` are those that are held now, by peer. */
  of(seat: Seat, seats: ReadonlyMap<string, Seat>): RateLimits {
    let found = this.bySeat.get(seat);
    for (const [old, limits] of this.bySeat) {
      if (seats.get(old.peer) === old) continue;
      if (!found && isSameClient(old, seat)) found = limits;
      if (found === limits || Object.values(limits).every(({ isFull }) => isFull)) this.bySeat.delete(old);
    }
    found ??= {
      messages: new TokenBucket(CLIENT_LIMITS.messages, CLIENT_LIMITS.messages),
      searches: new TokenBucket(CLIENT_LIMITS.searches, CLIENT_LIMITS.searches),
      strikes: new TokenBucket(CLIENT_LIMITS.strikes, 1),
    };
    this.bySeat.set(seat, found);
    return found;
  }
}
