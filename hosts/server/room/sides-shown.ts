import type { Battle, Refusal } from "../../../index.ts";
import { LIMITS } from "../../../model/limits.ts";
import { rememberRecent } from "../../../model/recent.ts";
import { wrongState } from "../../../model/result.ts";
import { quote } from "../../../model/text.ts";
import type { Seat } from "./seats.ts";

/** Under fog, the side whose view each peer has had in this match. One who could change side could look through it. */
export class SidesShown {
  private readonly byPeer: Map<string, string>;

  constructor(saved: [peer: string, side: string][] = []) {
    this.byPeer = new Map(saved);
  }

  /** Call it for each seat that is sent a frame. An empty field, or waiting for a place, shows nothing. */
  note({ peer, side }: Seat, battle: Battle): void {
    if (side === null || this.byPeer.has(peer) || battle.peer(peer)?.state === "spectating") return;
    if (battle.bulk.roster().ids.some((id) => id !== null))
      rememberRecent(this.byPeer, peer, side, LIMITS.peers);
  }

  refuse(peer: string, side: string | null): Refusal | undefined {
    const shown = this.byPeer.get(peer);
    if (side !== null && shown !== undefined && side !== shown)
      return wrongState(
        `under fog of war a player keeps to one side; play for ${quote(shown)} until the match is over`,
      );
  }

  forget(peer: string): void {
    this.byPeer.delete(peer);
  }

  save(): [string, string][] {
    return [...this.byPeer];
  }
}
