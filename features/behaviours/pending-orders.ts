import type { Needs } from "../../actors/world.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Giver, IssuedOrder, Order, Outcome } from "../../model/orders.ts";
import { quote } from "../../model/text.ts";
import { unfinished } from "../../rules/order-book.ts";
import { isMovement } from "../../rules/order-table.ts";

type Deps = Needs<"squads" | "orders" | "log">;

/** An order that a behaviour has asked for, and that has not ended. */
export type PendingOrder = {
  order: Order;
  /** Null until it is given, and again while it waits for whoever replaced it. */
  id: string | null;
  /** Whether the behaviour has since asked for another in its place. */
  superseded: boolean;
  /** Whether it waits because another's order has replaced it. */
  interrupted?: true;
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

/** Whether a squad is rid of others' movements, such as those of its other behaviours. */
export function isFreeToResume(deps: Deps, squad: string, pending: readonly PendingOrder[]): boolean {
  const isOwn = ({ id }: IssuedOrder): boolean => pending.some((asked) => asked.id === id);
  return unfinished(deps.squads.of(squad).context.orders).every((it) => isOwn(it) || !isMovement(it.order));
}

/**
 * Gives the squad each order that waits. Unless it `resumes`, those that were interrupted wait on, with what is queued
 * behind them. Returns the pending orders whose end is still to come, and how many are new to the squad.
 */
export function givePending(
  deps: Deps,
  squad: string,
  { source, peer, ...maker }: Giver,
  pending: readonly PendingOrder[],
  resumes: boolean,
): { pending: PendingOrder[]; given: number } {
  let open = pending.filter(({ id }) => id !== null);
  let given = 0;
  for (const asked of pending.filter(({ id }) => id === null)) {
    const { order, interrupted, superseded } = asked;
    if (interrupted ? !resumes : order.queue && open.some((earlier) => earlier.interrupted)) {
      open.push(asked);
      continue;
    }
    const reply = deps.orders.give([squad], order, source, peer, maker);
    if (!reply.ok) {
      deps.log.warning("Formation", `Squad ${quote(squad)} refused its behaviour's order: ${reply.message}`);
      continue;
    }
    // A repeat has the id of the order in force, which may have ended already.
    if (deps.squads.of(squad).context.orders.standing.some(({ id }) => id === reply.order)) continue;
    const others = open.filter(({ id }) => id !== reply.order);
    if (!interrupted && others.length === open.length) given++;
    open = [...others, { order, superseded, id: reply.order }];
  }
  return { pending: open, given };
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
    pending: pending.flatMap((other) =>
      other !== asked ? [other] : waits ? [{ ...other, id: null, interrupted: true }] : [],
    ),
    own: asked !== undefined,
    waits,
  };
}
