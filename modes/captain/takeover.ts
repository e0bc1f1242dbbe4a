import { giveOrder } from "../../actors/squad/orders.ts";
import type { Feature } from "../../actors/feature.ts";
import { unitView } from "../../actors/views.ts";
import type { World } from "../../actors/world.ts";
import { refresh } from "../../field/units/modifiers.ts";
import { anchorOf, recordAt, rowOf } from "../../field/units/unit-table.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { isDelegated } from "../../rules/order-book.ts";

/** Puts a fallen captain into their healthiest bot. One who has none goes on seeking. */
function takeOver(world: World, peer: string): void {
  const { field, peers, squads } = world;
  if (!peers.get(peer)?.matches({ present: { standing: { fallen: "seekingBot" } } })) return;
  const bots = world.index
    .ownedBy(peer)
    .flatMap((squad) => anchorOf(field, squad).rows)
    .filter((row) => recordAt(field, row).peer === null)
    .map((row) => ({ record: recordAt(field, row), health: unitView(world, row).health ?? 1 }));
  const [chosen] = bots.sort((a, b) => b.health - a.health);
  const squad = chosen?.record.squad;
  if (squad == null) return;

  const { id: unit } = chosen.record;
  chosen.record.peer = peer;
  for (const { id, role } of squads.of(squad).context.members) {
    if ((id === unit) !== (role === ROLES.sergeant))
      squads.send(squad, { type: "SET_ROLE", unit: id, role: id === unit ? ROLES.sergeant : ROLES.soldier });
  }
  peers.send(peer, { type: "EMBODY", unit });
  peers.send(peer, { type: "TAKE_COMMAND" });
  world.log.info("Formation", `${quote(peer)} takes over unit ${quote(unit)}`);
  world.publish({ type: "peer.tookOver", peer, unit });
}

function stopSteering({ field, peers }: World, peer: string): void {
  const unit = peers.get(peer)?.context.unit;
  if (unit == null) return;
  const row = rowOf(field, unit);
  const record = recordAt(field, row);
  if (record.steered === null || record.steered === "here") return;
  record.steered = null;
  refresh(field, row);
}

/** Looks after the troops of a captain who has fallen, or whose connection has dropped. */
export function takeoverPart(world: World): Feature {
  const { peers, squads } = world;
  peers.on("seeksBot", (peer) => takeOver(world, peer));
  squads.mirror((_, { context: { owner, members } }, before) => {
    const hasGained = owner !== before?.context.owner || members.length > before.context.members.length;
    if (owner !== null && hasGained) gained.post(owner);
  });
  const gained = world.sequence.channel<string>();
  world.sequence.listen(gained.stream$, (peer) => takeOver(world, peer));

  peers.on("dropped", (peer) => {
    stopSteering(world, peer);
    const led = world.index.ownedBy(peer).filter((squad) => !isDelegated(squads.of(squad).context.orders));
    for (const squad of led) giveOrder(world, [squad], { type: "stop" }, { peer, source: "explicit" });
  });
  return { name: "takeover" };
}
