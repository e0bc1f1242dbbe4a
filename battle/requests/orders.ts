import { giveOrder, showOrder } from "../../actors/squad/orders.ts";
import type { Handlers } from "../../actors/feature.ts";
import { formationIdOf } from "../../actors/squad/squad-index.ts";
import { peerView } from "../../actors/views.ts";
import { generateId, type World } from "../../actors/world.ts";
import { refresh } from "../../field/units/modifiers.ts";
import { recordOf, rowOf } from "../../field/units/unit-table.ts";
import type { Order } from "../../model/orders.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { refuse, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseAbsent, route } from "../../rules/authority.ts";
import { noSuch, refuseUnknownSquad } from "./checks.ts";

/** The host's commands and peers' orders. */
export const orderHandlers = (world: World): Handlers => ({
  command(request) {
    const addressed = addressees(world, request);
    return addressed.ok
      ? giveOrder(world, addressed.squads, request.order, { peer: null, source: "explicit" })
      : addressed;
  },
  order(request) {
    const { peer, order } = request;
    if (order.type === "steer") return steer(world, peer, order);
    const addressed = addressees(world, request);
    return addressed.ok ? giveOrder(world, addressed.squads, order, { peer, source: "explicit" }) : addressed;
  },
});

/** The squads that a command or an order is for, if whoever gives it may. */
export function addressees(
  world: World,
  request: Checked<"command" | "order">,
): Result<{ squads: string[] }> {
  if (request.type === "order") {
    const snapshot = world.peers.get(request.peer);
    if (!snapshot) return noSuch("peer", request.peer);
    const peer = peerView(world, snapshot);
    const formationOf = (squad: string): string | undefined => {
      const context = world.squads.get(squad)?.context;
      return context && formationIdOf(context);
    };
    return refuseAbsent(peer) ?? route(peer, request.order, formationOf);
  }
  const { squad, formation, order } = request;
  if (order.squads !== undefined || order.formation !== undefined) {
    return refuse(
      "invalid",
      "`squads` and `formation` belong in a peer's order; a command names its target itself",
    );
  }
  if (squad !== undefined && formation === undefined)
    return refuseUnknownSquad(world, squad) ?? { ok: true, squads: [squad] };
  if (formation === undefined || squad !== undefined)
    return refuse("invalid", "name one `squad` or one `formation`");
  const snapshot = world.formations.get(formation);
  if (!snapshot) return noSuch("formation", formation);
  if (snapshot.matches("empty")) return refuse("wrongState", `formation ${quote(formation)} has no squads`);
  const chosen = world.parts.map((part) => part.commanded?.(formation)).find(Boolean);
  if (chosen) return { ok: true, squads: chosen };
  if (snapshot.matches({ mustered: "underAi" }))
    return { ok: true, squads: world.index.inFormation(formation) };
  return refuse(
    "sharedFormation",
    `formation ${quote(formation)} holds captains' squads; command its squads one by one`,
  );
}

function steer(world: World, peer: string, order: Order & { type: "steer" }): Reply<"order"> {
  const { field } = world;
  const snapshot = world.peers.get(peer);
  if (!snapshot) return noSuch("peer", peer);
  const refusal = refuseAbsent(peerView(world, snapshot));
  if (refusal) return refusal;
  if (order.queue || order.squads || order.formation) {
    return refuse(
      "invalid",
      "steer moves the peer's own unit at once, and takes no `queue`, `squads` or `formation`",
    );
  }
  const { unit } = snapshot.context;
  const record = unit === null ? undefined : recordOf(field, unit);
  if (!record || record.squad === null)
    return refuse("wrongState", `${quote(peer)} has no unit in the ranks to steer yet`);
  const was = record.steered === "here" ? null : record.steered;
  if (was && was.x === order.to?.x && was.y === order.to.y) return { ok: true, order: was.order };
  const id = generateId(world, "order");
  record.steered = order.to && { ...order.to, order: id };
  refresh(field, rowOf(field, record.id));
  showOrder(world, record.squad, { id, order, peer, source: "explicit" });
  world.publish({ type: "order.ended", order: id, squad: record.squad, outcome: "done" });
  return { ok: true, order: id };
}
