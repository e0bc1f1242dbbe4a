import { Allowance } from "./allowance.ts";
import { CLIENT_LIMITS, type Allowances } from "./connection.ts";
import type { Seat } from "./seats.ts";

const isSameClient = (one: Seat, other: Seat): boolean =>
  one.isAnonymous && other.isAnonymous ? one.address === other.address : one.peer === other.peer;

/** Each seat's allowances. Reconnecting clears no debt, and nor does leaving and taking a new seat. */
export class SeatAllowances {
  private readonly bySeat = new Map<Seat, Allowances>();

  /** `seats` are those that are held now, by peer. */
  of(seat: Seat, seats: ReadonlyMap<string, Seat>): Allowances {
    let found = this.bySeat.get(seat);
    for (const [old, allowances] of this.bySeat) {
      if (seats.get(old.peer) === old) continue;
      if (!found && isSameClient(old, seat)) found = allowances;
      if (found === allowances || Object.values(allowances).every(({ isFull }) => isFull))
        this.bySeat.delete(old);
    }
    found ??= {
      messages: new Allowance(CLIENT_LIMITS.messages, CLIENT_LIMITS.messages),
      searches: new Allowance(CLIENT_LIMITS.searches, CLIENT_LIMITS.searches),
      strikes: new Allowance(CLIENT_LIMITS.strikes, 1),
    };
    this.bySeat.set(seat, found);
    return found;
  }
}
