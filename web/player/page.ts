import type { BattleClient, Link, SeenPeer, SeenSquad } from "../../hosts/client/index.ts";
import type { Order } from "../../model/orders.ts";

/** A line of the chat. */
export type ChatLine = { text: string; tone: "news" | "private" | "refusal" };

/** What the player has open, and what they have been told. */
export type ScreenState = {
  link: Link;
  chat: ChatLine[];
  isChoosing: boolean;
  /** The index of the open menu. */
  menu: number | null;
  /** Whether the next click moves the player's own unit, and not their troops. */
  isSteering: boolean;
};

/** All that a panel is drawn from, and what it can do. */
export type PlayerPage = {
  client: BattleClient;
  screen: ScreenState;
  change(changes: Partial<ScreenState>): void;
  say(text: string, tone: ChatLine["tone"]): void;
  order(order: Order): void;
  look(at: "troops" | "field"): void;
};

export const selfOf = ({ mirror, peer }: BattleClient): SeenPeer | undefined => mirror.peers.get(peer);

/** The squads that the player commands. */
export const squadsOf = ({ mirror, peer }: BattleClient): SeenSquad[] =>
  [...mirror.squads.values()].filter((squad) => squad.owner === peer);

/** "shieldWall" as "Shield wall". */
export const inWords = (name: string): string =>
  name
    .replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./u, (first) => first.toUpperCase());
