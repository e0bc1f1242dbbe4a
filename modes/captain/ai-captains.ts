import { giveOrder } from "../../actors/squad/orders.ts";
import type { Feature } from "../../actors/feature.ts";
import { handOver } from "../../actors/squad/squads.ts";
import { generateId, handle, type World } from "../../actors/world.ts";
import { anchorOf, recordOf } from "../../field/units/unit-table.ts";
import { quote } from "../../model/text.ts";
import { aiSnapshots, ordersFor } from "../../features/team-ai/snapshot.ts";
import { admit, captainsOf, freePlaces } from "./places.ts";

/** The peers that the battle plays itself. */
export type AiCaptains = Set<string>;

/** Has AI captains join a side until it is full. */
export function enlistAiCaptains(world: World, ai: AiCaptains, side: string): void {
  for (let free = freePlaces(world, side); free > 0; free--) {
    const peer = generateId(world, "ai", (id) => world.peers.get(id) !== undefined);
    ai.add(peer);
    if (handle(world, { type: "join", peer, side }).ok) admit(world, peer);
    else ai.delete(peer);
  }
}

/**
 * Gives a spectator the place, the troops and the body of an AI captain of their side, if it has one: the strongest
 * of those with the class of troops that they asked for, or else of all.
 */
export function relieveAiCaptain(world: World, ai: AiCaptains, peer: string): void {
  const { peers, index, field } = world;
  const strength = (captain: string): number =>
    index.ownedBy(captain).reduce((sum, squad) => sum + anchorOf(field, squad).rows.length, 0);
  const { side, troop } = peers.of(peer).context;
  const suits = (captain: string): number =>
    Number(index.ownedBy(captain).some((squad) => world.squads.of(squad).context.troop === troop));
  const [relieved] = captainsOf(world, side)
    .filter((captain) => ai.has(captain))
    .sort((a, b) => suits(b) - suits(a) || strength(b) - strength(a));
  if (relieved === undefined) return;

  const { unit } = peers.of(relieved).context;
  const body =
    unit === null
      ? world.spawns.entries.find(({ record }) => record.peer === relieved)?.record
      : recordOf(field, unit);
  const squads = index.ownedBy(relieved);
  // The body changes hands first, since a peer who leaves takes theirs along.
  if (body) body.peer = peer;
  peers.send(relieved, { type: "EMBODY", unit: null });
  handle(world, { type: "leave", peer: relieved });

  admit(world, peer);
  peers.send(peer, { type: "TAKE_COMMAND" });
  for (const squad of squads) handOver(world, squad, { owner: peer });
  peers.send(peer, body ? { type: "EMBODY", unit } : { type: "FELL" });
  giveOrder(world, squads, { type: "stop" }, { peer: null, source: "ai" });
  world.log.info("Formation", `${quote(peer)} takes the place of the AI captain ${quote(relieved)}`);
  const troops = squads.length > 0 ? "command its troops" : "will have troops at the next round";
  world.publish({ type: "chat", to: peer, message: `You take the place of an AI captain, and ${troops}.` });
}

/** Has AI captains give their orders as any peer does. A replay makes those orders again, so none is recorded. */
export function aiCaptainsPart(world: World, ai: AiCaptains): Feature {
  world.sequence.listen(
    aiSnapshots(world, () => ai.size > 0),
    (council) => {
      for (const peer of ai)
        for (const squad of world.index.ownedBy(peer))
          for (const order of ordersFor(council, squad))
            handle(world, { type: "order", peer, order: { ...order, squads: [squad] } });
    },
  );
  world.sequence.listen(world.signals.peerLeft.stream$, ({ peer }) => ai.delete(peer));
  return {
    name: "aiCaptains",
    peerView: (view) => void (view.ai = ai.has(view.id)),
    save: () => [...ai],
    restore: (saved: string[]) => saved.forEach((peer) => ai.add(peer)),
  };
}
