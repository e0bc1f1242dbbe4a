import { dequal } from "dequal";
import { LIMITS } from "../../../model/limits.ts";
import { rememberRecent } from "../../../model/recent.ts";
import type { PlayerEnlistment } from "./room-options.ts";
import type { Seat } from "./seats.ts";

export type LeftParty = Pick<Seat, "peer" | "address" | "enlistment"> & { isOpenToAll: boolean };

/**
 * The troops that anonymous players have left in a battle. A new peer would get new troops, and the room cannot tell a
 * stranger from one who comes back, so a newcomer is given the id, and so the troops, of one who left.
 */
export class LeftParties {
  private readonly byPeer: Map<string, LeftParty>;

  constructor(saved: LeftParty[] = []) {
    this.byPeer = new Map(saved.map((party) => [party.peer, party]));
  }

  add(seat: Seat | undefined, isOpenToAll: boolean): void {
    if (!seat?.isAnonymous) return;
    const { peer, address, enlistment } = seat;
    rememberRecent(this.byPeer, peer, { peer, address, enlistment, isOpenToAll }, LIMITS.peers);
  }

  /** One from the same address comes first. */
  peerFor(
    address: string,
    enlistment: PlayerEnlistment | undefined,
    seats: ReadonlyMap<string, Seat>,
  ): string | undefined {
    const free = this.save().filter(
      (party) => !seats.has(party.peer) && dequal(party.enlistment, enlistment),
    );
    return (free.find((party) => party.address === address) ?? free.find((party) => party.isOpenToAll))?.peer;
  }

  save(): LeftParty[] {
    return [...this.byPeer.values()];
  }
}
