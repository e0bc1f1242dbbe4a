import type { Logger, Orders, Squads, Views } from "../../actors/index.ts";
import { LIMITS } from "../../model/limits.ts";
import { isMovement, type IssuedOrder, type Order, type Outcome } from "../../model/orders.ts";
import { quote } from "../../model/text.ts";
import { isDelegated, unfinished } from "../../rules/order-book.ts";

type Deps = { squads: Squads; orders: Orders; views: Views; log: Logger };

/** An order that a behaviour has asked for, and that has not ended. */
export type PendingOrder = {
  order: Order;
  /** Null until it is given, and again while it waits for whoever replaced it. */
  id: string | null;
  /** Whether the behaviour has since asked for another in its place. */
  superseded: boolean;
};

/** Whether a peer, the host, a task or the team AI has the squad just now. */
export function isOutranked(deps: Deps, squad: string): boolean {
  const snapshot = deps.squads.of(squad);
  const { orders } = snapshot.context;
  return (
    unfinished(orders).some(({ source }) => source === "explicit") ||
    isDelegated(orders) ||
    deps.views.squad(squad).task !== undefined
  );
}

/** The wishes with one more, which takes the place of others as it would in the squad's own orders. */
export function addPending(wishes: readonly PendingOrder[], order: Order): PendingOrder[] {
  const replaces = (old: Order): boolean =>
    !order.queue && (isMovement(order) ? isMovement(old) : old.type === order.type && !old.queue);
  const kept = wishes
    .map((wish) => (replaces(wish.order) ? { ...wish, superseded: true } : wish))
    .filter(({ id, superseded }) => id !== null || !superseded);
  if (kept.filter(({ superseded }) => !superseded).length > LIMITS.queuedOrders)
    throw new Error(`it is past the limit of ${LIMITS.queuedOrders} queued orders`);
  return [...kept, { order, id: null, superseded: false }];
}

/** Gives the squad each order that waits. Returns the wishes whose end is still to come. */
export function givePending(deps: Deps, squad: string, wishes: readonly PendingOrder[]): PendingOrder[] {
  let open = wishes.filter(({ id }) => id !== null);
  for (const wish of wishes.filter(({ id }) => id === null)) {
    const reply = deps.orders.give([squad], wish.order, "behaviour");
    if (!reply.ok) {
      deps.log.warning("Formation", `Squad ${quote(squad)} refused its behaviour's order: ${reply.message}`);
      continue;
    }
    // A repeat has the id of the order in force, which may have ended already.
    const hasEnded = deps.squads.of(squad).context.orders.standing.some(({ id }) => id === reply.order);
    if (!hasEnded) open = [...open.filter(({ id }) => id !== reply.order), { ...wish, id: reply.order }];
  }
  return open;
}

/** The wishes after an order has ended. One that another's order replaced waits to be given again. */
export function endPending(
  wishes: readonly PendingOrder[],
  given: IssuedOrder,
  outcome: Outcome,
): { wishes: PendingOrder[]; own: boolean; waits: boolean } {
  const wish = wishes.find(({ id }) => id === given.id);
  const waits = outcome === "replaced" && wish?.superseded === false;
  return {
    wishes: wishes.flatMap((other) => (other !== wish ? [other] : waits ? [{ ...other, id: null }] : [])),
    own: wish !== undefined,
    waits,
  };
}
