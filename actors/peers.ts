import type { SnapshotFrom } from "xstate";
import type { peerMachine } from "../machines/index.ts";
import { assertDefined } from "../model/assert.ts";
import { quote } from "../model/text.ts";
import { removeUnits } from "./squad/departures.ts";
import type { Feature } from "./feature.ts";
import { cancelSpawns } from "./squad/spawning.ts";
import { handOver } from "./squad/squads.ts";
import { peerView } from "./views.ts";
import type { World } from "./world.ts";

export const isSpectating = (world: World, peer: string): boolean =>
  world.peers.of(peer).matches({ present: { standing: "spectating" } });

/** Removes a peer's own unit and lets go of their squads. Returns those that are left without an owner. */
export function standDown(world: World, peer: string): string[] {
  const { unit } = world.peers.of(peer).context;
  cancelSpawns(world, (spawn) => spawn.record.peer === peer);
  if (unit !== null) removeUnits(world, [unit], "dismissed");
  const squads = world.index.ownedBy(peer);
  for (const squad of squads) handOver(world, squad, { owner: null });
  return squads;
}

/** Puts peers in command of what they own, and clears up after those who leave. */
export function peersPart(world: World): Feature {
  const { peers } = world;
  world.squads.mirror((_, { context: { owner } }, before) => {
    const isNewOwner = owner !== null && owner !== before?.context.owner;
    if (isNewOwner && peers.of(owner).matches({ present: { standing: "admitted" } }))
      peers.send(owner, { type: "TAKE_COMMAND" });
  });

  const lastSeen = new Map<string, SnapshotFrom<typeof peerMachine>>();
  peers.mirror((peer, after, before) => {
    if (!before || after.status !== "done") return;
    lastSeen.set(peer, before);
    // At once, since the tick in which their grace ends may also be the one in which they would spawn.
    cancelSpawns(world, (spawn) => spawn.record.peer === peer);
  });
  peers.on("left", (peer) => {
    const last = peerView(world, assertDefined(lastSeen.get(peer), "a peer"));
    lastSeen.delete(peer);
    const squads = standDown(world, peer);
    peers.remove(peer);
    world.log.info("Spawn", `${quote(peer)} has left`);
    world.publish({ type: "peer.left", peer, last });
    world.signals.peerLeft.post({ peer, side: last.side, squads });
  });
  return { name: "peers" };
}
