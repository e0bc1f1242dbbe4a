import type { Feed } from "../../../formats/wire/feed.ts";
import { friendlySurvivors, friendTestOf } from "../../../formats/wire/fog.ts";
import type { Battle, BattleEvent } from "../../../index.ts";

/** Opens each line of the log that is also said in chat. */
const LOG_LINE_MARK = "[Musterline][";

/** Who is sent an event: everyone, one peer, or nobody. What is not named here stays on the server. */
export function audienceOf(event: BattleEvent, battle: Battle): "everyone" | { peer: string } | undefined {
  switch (event.type) {
    case "round.began":
    case "round.ended":
    case "match.ended":
    case "mode.ended":
    case "flag.taken":
    case "relation.changed":
      return "everyone";
    case "chat":
      return event.to === null ? "everyone" : { peer: event.to };
    case "peer.placed":
    case "peer.tookOver":
      return { peer: event.peer };
    case "squad.arrived":
    case "squad.blocked":
    case "order.ended": {
      const owner = battle.squad(event.squad)?.owner;
      return owner ? { peer: owner } : undefined;
    }
  }
}

/** What one side, or a spectator, is told under fog of an event that is for everyone. */
export function eventUnderFog(
  event: BattleEvent,
  battle: Battle,
  side: string | null,
): BattleEvent | undefined {
  switch (event.type) {
    case "chat":
      // The log names squads and units, whoever can see them.
      return event.message.startsWith(LOG_LINE_MARK) ? undefined : event;
    case "round.ended":
      return { ...event, survivors: friendlySurvivors(event.survivors, friendTestOf(battle, side)) };
    case "relation.changed":
      return event.a === side || event.b === side ? event : undefined;
    default:
      return event;
  }
}

/** What a peer is told of an event that is for them alone. */
export const eventForPeer = (event: BattleEvent, feed: Feed, peer: string): BattleEvent =>
  event.type === "squad.blocked" && event.by !== undefined && !feed.seesSquad(peer, event.by)
    ? { ...event, by: undefined }
    : event;
