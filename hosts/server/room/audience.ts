import type { Battle, BattleEvent } from "../../../index.ts";

/** Who is sent an event: everyone, one peer, or nobody. What is not named here stays on the server. */
export function audienceOf(event: BattleEvent, battle: Battle): "everyone" | { peer: string } | undefined {
  switch (event.type) {
    case "round.began":
    case "round.ended":
    case "match.ended":
    case "flag.taken":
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
