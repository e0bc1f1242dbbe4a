import type { Handlers } from "../../actors/feature.ts";
import { isSpectating, standDown } from "../../actors/peers.ts";
import { ticksIn, type World } from "../../actors/world.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, refuse, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { noSuch } from "./checks.ts";

/** Players coming and going. A peer who joins spectates until the mode admits them. */
export function peerHandlers(world: World): Handlers {
  const { peers, settings } = world;
  const nextArrival = (): number => {
    const arrival = (world.serials.get("arrival") ?? 0) + 1;
    world.serials.set("arrival", arrival);
    return arrival;
  };
  const tell = (peer: string, event: Parameters<typeof peers.send>[1]): Result => {
    if (!peers.get(peer)) return noSuch("peer", peer);
    peers.send(peer, event);
    return accept();
  };
  return {
    join({ peer, side, troop = null }) {
      if (peers.get(peer))
        return refuse("invalid", `${quote(peer)} has already joined; reconnect them, or choose another id`);
      if (peers.size >= LIMITS.peers)
        return refuse("overLimit", `the battle is at the limit of ${LIMITS.peers} peers`);
      peers.spawn(peer, {
        id: peer,
        side,
        troop,
        arrival: nextArrival(),
        graceTicks: ticksIn(world, settings.captain.graceSeconds),
        takeoverTicks: settings.mode === "captain" ? ticksIn(world, settings.captain.takeoverSeconds) : null,
      });
      return accept();
    },
    changeSide({ peer, side }) {
      if (!peers.get(peer)) return noSuch("peer", peer);
      if (peers.of(peer).context.side === side) return accept();
      if (!isSpectating(world, peer)) peers.send(peer, { type: "STAND_DOWN" });
      standDown(world, peer);
      return tell(peer, { type: "CHANGE_SIDE", side, arrival: nextArrival() });
    },
    disconnect: ({ peer }) => tell(peer, { type: "DISCONNECT" }),
    reconnect: ({ peer }) => tell(peer, { type: "RECONNECT" }),
    leave: ({ peer }) => tell(peer, { type: "LEAVE" }),
  };
}
