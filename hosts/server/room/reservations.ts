import { networkOf } from "../client-address.ts";
import type { Credentials } from "./authenticate.ts";

/** Colyseus's private table of the clients that have asked for a seat and have yet to connect, by session. */
export type Reservations = Record<string, [options: unknown, auth?: Credentials, isUsed?: boolean]>;

/**
 * Past `limit`, cancels the oldest reservation of the address that has the most. Refusing new ones instead would
 * let a client that never connects lock the room.
 */
export function trimReservations(reservations: Reservations, limit: number): void {
  const unused = Object.entries(reservations).filter(([, [, , isUsed]]) => !isUsed);
  if (unused.length < limit) return;
  const byAddress = new Map<string, string[]>();
  for (const [session, [, auth]] of unused) {
    const address = networkOf(auth?.address);
    const sessions = byAddress.get(address) ?? [];
    byAddress.set(address, sessions);
    sessions.push(session);
  }
  const [[oldest]] = [...byAddress.values()].sort((one, other) => other.length - one.length);
  Reflect.deleteProperty(reservations, oldest);
}
