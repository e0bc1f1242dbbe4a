import { dequal } from "dequal";
import type { PeerView } from "../../../index.ts";
import type { PlayerEnlistment } from "./room-options.ts";
import type { Seat } from "./seats.ts";

export type LeftParty = Pick<Seat, "peer" | "address" | "enlistment"> & { hasFallen: boolean };

/**
 * The parties that anonymous players have left in an enlisted battle. Each new peer brings new troops, and the room
 * cannot tell a stranger from one who comes back, so a newcomer is given the id, and so the party, of one who left.
 */
export class LeftParties {
  private readonly byPeer: Map<string, LeftParty>;

  constructor(saved: LeftParty[] = []) {
    this.byPeer = new Map(saved.map((party) => [party.peer, party]));
  }

  add(seat: Seat | undefined, last: PeerView): void {
    if (!seat?.isAnonymous) return;
    const { peer, address, enlistment } = seat;
    this.byPeer.set(peer, { peer, address, enlistment, hasFallen: last.unit === null });
  }

  /** A fallen player's place goes only to the address that it fell from. */
  peerFor(
    address: string,
    enlistment: PlayerEnlistment | undefined,
    seats: ReadonlyMap<string, Seat>,
  ): string | undefined {
    const free = this.save().filter(
      (party) => !seats.has(party.peer) && dequal(party.enlistment, enlistment),
    );
    return (free.find((party) => party.address === address) ?? free.find((party) => !party.hasFallen))?.peer;
  }

  save(): LeftParty[] {
    return [...this.byPeer.values()];
  }
}
