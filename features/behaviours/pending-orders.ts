import type { Needs } from "../../actors/world.ts";
import { LIMITS } from "../../model/limits.ts";
import type { IssuedOrder, Order, Outcome } from "../../model/orders.ts";
import { quote } from "../../model/text.ts";
import { isMovement } from "../../rules/order-table.ts";

type Deps = Needs<"squads" | "orders" | "log">;

/** An order that a behaviour has asked for, and that has not ended. */
export type PendingOrder = {
  order: Order;
  /** Null until it is given, and again while it waits for whoever replaced it. */
  id: string | null;
  /** Whether the behaviour has since asked for another in its place. */
  superseded: boolean;
};

/** The pending orders with one more, which takes the place of others as it would in the squad's own orders. */
export function addPending(pending: readonly PendingOrder[], order: Order): PendingOrder[] {
  const replaces = (old: Order): boolean =>
    !order.queue && (isMovement(order) ? isMovement(old) : old.type === order.type && !old.queue);
  const kept = pending
    .map((asked) => (replaces(asked.order) ? { ...asked, superseded: true } : asked))
    .filter(({ id, superseded }) => id !== null || !superseded);
  if (kept.filter(({ superseded }) => !superseded).length > LIMITS.queuedOrders)
    throw new Error(`it is past the limit of ${LIMITS.queuedOrders} queued orders`);
  return [...kept, { order, id: null, superseded: false }];
}

/** Gives the squad each order that waits. Returns the pending orders whose end is still to come. */
export function givePending(deps: Deps, squad: string, pending: readonly PendingOrder[]): PendingOrder[] {
  let open = pending.filter(({ id }) => id !== null);
  for (const asked of pending.filter(({ id }) => id === null)) {
    const reply = deps.orders.give([squad], asked.order, "behaviour");
    if (!reply.ok) {
      deps.log.warning("Formation", `Squad ${quote(squad)} refused its behaviour's order: ${reply.message}`);
      continue;
    }
    // A repeat has the id of the order in force, which may have ended already.
    const hasEnded = deps.squads.of(squad).context.orders.standing.some(({ id }) => id === reply.order);
    if (!hasEnded) open = [...open.filter(({ id }) => id !== reply.order), { ...asked, id: reply.order }];
  }
  return open;
}

/** The pending orders after an order has ended. One that another's order replaced waits to be given again. */
export function endPending(
  pending: readonly PendingOrder[],
  issued: IssuedOrder,
  outcome: Outcome,
): { pending: PendingOrder[]; own: boolean; waits: boolean } {
  const asked = pending.find(({ id }) => id === issued.id);
  const waits = outcome === "replaced" && asked?.superseded === false;
  return {
    pending: pending.flatMap((other) => (other !== asked ? [other] : waits ? [{ ...other, id: null }] : [])),
    own: asked !== undefined,
    waits,
  };
}
