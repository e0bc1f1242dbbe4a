import type { Checks, Feature } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, invalid, overLimit, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";

type Deps = Needs<"peers" | "battle" | "spawner" | "clock" | "log">;

/** The start of a battle, and players coming and going. The mode applies `join` and `changeSide`. */
export function peerRequests({ peers, battle, spawner, clock, log }: Deps): Feature {
  const tell = (peer: string, type: "DISCONNECT" | "RECONNECT" | "LEAVE"): Result => {
    peers.send(peer, { type });
    return accept();
  };
  const join: Checks["join"] = ({ peer }) => {
    if (peers.get(peer))
      return invalid(`${quote(peer)} has already joined; reconnect them, or choose another id`);
    if (peers.size >= LIMITS.peers) return overLimit(`the battle is at the limit of ${LIMITS.peers} peers`);
  };
  return {
    checks: [{ join }],
    handlers: {
      start() {
        if (battle.state !== "lobby") return accept();
        spawner.queue.postpone(clock.ticks);
        log.info("Spawn", "The battle leaves the lobby");
        battle.tell({ type: "START" });
        return accept();
      },
      disconnect: ({ peer }) => tell(peer, "DISCONNECT"),
      reconnect: ({ peer }) => tell(peer, "RECONNECT"),
      leave: ({ peer }) => tell(peer, "LEAVE"),
    },
  };
}
