import type { TroopName } from "../../../index.ts";
import type { PlayerEnlistment } from "./room-options.ts";

/** A side, or with null the spectators. */
export type SideChoice = { side: string | null; troop?: TroopName };

/** A client's place in a room. It outlives their connection, a match and the process. */
export type Seat = SideChoice & {
  peer: string;
  name: string;
  /** Whether the host's authentication gave the name, which the client then cannot change. */
  isNamedByHost: boolean;
  /** Whether its holder has yet to pick a side or the spectators. No lobby counts it until then. */
  isChoosing?: boolean;
  /** Of the token, which is itself never stored. */
  digest: string;
  enlistment?: PlayerEnlistment;
  /** Whether the room made up the peer's id. */
  isAnonymous?: boolean;
  /** Where the client last connected from. */
  address?: string;
};
