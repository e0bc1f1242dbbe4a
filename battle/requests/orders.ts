import type { Handlers } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { setSteering } from "../../field/units/modifiers.ts";
import { recordOf, rowOf } from "../../field/units/unit-table.ts";
import type { Order } from "../../model/orders.ts";
import type { Checked, Reply } from "../../model/requests.ts";
import { invalid, noSuch, refuse, wrongState, type Result } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { formationIdOf } from "../../model/troops.ts";
import { refuseAbsent, route } from "../../rules/authority.ts";

export type OrderDeps = Needs<
  "field" | "squads" | "peers" | "formations" | "orders" | "views" | "mode" | "ids" | "publish"
>;

/** The host's commands and peers' orders. */
export const orderHandlers = (deps: OrderDeps): Handlers => ({
  command(request) {
    const addressed = addressees(deps, request);
    return addressed.ok ? deps.orders.give(addressed.squads, request.order, "explicit") : addressed;
  },
  order(request) {
    const { peer, order } = request;
    if (order.type === "steer") return steer(deps, peer, order);
    const addressed = addressees(deps, request);
    return addressed.ok ? deps.orders.give(addressed.squads, order, "explicit", peer) : addressed;
  },
});

/**
 * The squads that a command or an order is for, if whoever gives it may. An order to a whole formation or army passes
 * over those that a behaviour controls, unless that is all of them.
 */
export function addressees(
  deps: OrderDeps,
  request: Checked<"command" | "order">,
): Result<{ squads: string[] }> {
  const named = namedSquads(deps, request);
  if (!named.ok) return named;
  const isTaken = (squad: string): boolean => deps.squads.controlOf(squad) === "taken";
  const taken = named.squads.find(isTaken);
  if (taken === undefined) return named;
  const squads = request.order.squads ? [] : named.squads.filter((squad) => !isTaken(squad));
  if (squads.length > 0) return { ok: true, squads };
  const controller = quote(deps.views.squad(taken).controlledBy ?? "");
  return wrongState(`squad ${quote(taken)} takes no orders while ${controller} has control of it`);
}

function namedSquads(deps: OrderDeps, request: Checked<"command" | "order">): Result<{ squads: string[] }> {
  if (request.type === "order") {
    const peer = deps.views.peer(request.peer);
    const formationOf = (squad: string): string | undefined => {
      const context = deps.squads.get(squad)?.context;
      return context && formationIdOf(context);
    };
    return refuseAbsent(peer) ?? route(peer, request.order, formationOf);
  }
  const { squad, formation, order } = request;
  if (order.squads !== undefined || order.formation !== undefined)
    return invalid("`squads` and `formation` belong in a peer's order; a command names its target itself");
  if (squad !== undefined && formation === undefined) return { ok: true, squads: [squad] };
  if (formation === undefined || squad !== undefined) return invalid("name one `squad` or one `formation`");
  const snapshot = deps.formations.get(formation);
  if (!snapshot) return noSuch("formation", formation);
  if (snapshot.matches("empty")) return wrongState(`formation ${quote(formation)} has no squads`);
  const chosen = deps.mode().commanded?.(formation);
  if (chosen) return { ok: true, squads: chosen };
  if (snapshot.matches({ mustered: "underAi" }))
    return { ok: true, squads: deps.squads.inFormation(formation) };
  return refuse(
    "sharedFormation",
    `formation ${quote(formation)} holds captains' squads; command its squads one by one`,
  );
}

function steer(deps: OrderDeps, peer: string, order: Order & { type: "steer" }): Reply<"order"> {
  const { field } = deps;
  const view = deps.views.peer(peer);
  const refusal = refuseAbsent(view);
  if (refusal) return refusal;
  if (order.queue || order.squads || order.formation)
    return invalid("steer moves the peer's own unit at once, and takes no `queue`, `squads` or `formation`");
  const record = recordOf(field, view.unit);
  if (!record || record.squad === null)
    return wrongState(`${quote(peer)} has no unit in the ranks to steer yet`);
  const was = record.steered === "here" ? null : record.steered;
  if (was && was.x === order.to?.x && was.y === order.to.y) return { ok: true, order: was.order };
  const id = deps.ids.generate("order");
  setSteering(field, rowOf(field, record.id), order.to && { ...order.to, order: id });
  deps.orders.show(record.squad, { id, order, peer, source: "explicit" });
  deps.publish({ type: "order.ended", order: id, squad: record.squad, outcome: "done" });
  return { ok: true, order: id };
}
