import { dequal } from "dequal";
import type { SquadView } from "../../index.ts";
import { quote } from "../../model/text.ts";
import type { Invariant, Moment } from "../invariant.ts";

const ordersOf = (squad?: SquadView): unknown =>
  squad && [squad.order, squad.queue, squad.shape, squad.mayFire, squad.delegated];

/** What a peer's order has changed outside their own squads and their own unit. */
function leakOf(peer: string, { orders, squads, units, before, innerRequests }: Moment): string | undefined {
  const isOwn = (squad: string | null): boolean => squad !== null && before.squads.get(squad)?.owner === peer;
  const reached = orders.find(({ squad, order }) => order.type !== "steer" && !isOwn(squad));
  if (reached) return `reached squad ${quote(reached.squad)}`;
  if (innerRequests.length > 0) return undefined;
  for (const [id, squad] of before.squads) {
    if (!isOwn(id) && !dequal(ordersOf(squad), ordersOf(squads.get(id))))
      return `changed the orders of squad ${quote(id)}`;
  }
  for (const [id, unit] of before.units) {
    if (!isOwn(unit.squad) && unit.peer !== peer && !dequal(unit.intent, units.get(id)?.intent))
      return `changed the intent of unit ${quote(id)}`;
  }
}

export const noOrderLeaks: Invariant = {
  name: "no-order-leaks",
  about: "A peer's order changes only their own squads and unit; a command to a formation, no peer's squad.",
  check(now) {
    const { cause, before, innerRequests } = now;
    if (cause.type !== "request" || !cause.result.ok) return;
    const { request, result } = cause;
    // The host's own machines may answer an order with changes to any squad.
    const orders = now.orders.filter(
      ({ id }) => innerRequests.length === 0 || id === (result as { order?: string }).order,
    );
    if (request.type === "order") {
      const leak = leakOf(request.peer, { ...now, orders });
      return leak && `the order of ${quote(request.peer)} ${leak}, which is not theirs`;
    }
    if (request.type !== "command" || request.formation === undefined) return;
    const owned = orders.find(({ squad }) => before.squads.get(squad)?.owner != null);
    return owned && `a command to a whole formation reached the peer's squad ${quote(owned.squad)}`;
  },
};

export const oneEndingAnOrder: Invariant = {
  name: "one-ending-an-order",
  about: "Each order that reaches a squad is in force, is queued, or has had exactly one order.ended.",
  watch() {
    const open = new Map<string, Map<string, string | undefined>>();
    return ({ orders, events, squads }) => {
      for (const { id, squad, partOf } of orders) {
        const ids = open.get(squad) ?? new Map<string, string | undefined>();
        if (ids.has(id)) return `${id} reached squad ${quote(squad)} twice`;
        open.set(squad, ids.set(id, partOf));
      }
      for (const event of events) {
        if (event.type === "order.ended" && !open.get(event.squad)?.delete(event.order))
          return `${event.order} of squad ${quote(event.squad)} ended twice, or was never given`;
      }
      for (const [id, ids] of open) {
        const squad = squads.get(id);
        const held = squad ? squad.queue.length + (squad.order ? 1 : 0) : 0;
        // A view does not show the parts of a host's order while that runs.
        const shown = [...ids].filter(([, partOf]) => partOf === undefined || !ids.has(partOf));
        if (shown.length !== held)
          return `squad ${quote(id)} holds ${held} orders, but [${[...ids.keys()].join(", ")}] have not ended`;
        if (held === 0) open.delete(id);
      }
    };
  },
};
