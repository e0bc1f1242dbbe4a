import { dequal } from "dequal";
import type { IssuedOrder, Order } from "../model/orders.ts";
import { endsMovement, isMovement } from "./order-table.ts";

/** A squad's orders. */
export type OrderBook = {
  /** The movement under way. */
  current: IssuedOrder | null;
  queue: IssuedOrder[];
  /** The last of each kind of order that is done at once and then stays in force, such as `fire`. */
  standing: IssuedOrder[];
};

/** The book without standing orders of these types. */
export const withoutStanding = (book: OrderBook, ...types: Order["type"][]): OrderBook => ({
  ...book,
  standing: book.standing.filter(({ order }) => !types.includes(order.type)),
});

/** Records an order that is done at once. */
export function addStanding(book: OrderBook, issued: IssuedOrder): OrderBook {
  const rest = withoutStanding(
    book,
    issued.order.type,
    ...(endsMovement(issued.order) ? (["stop"] as const) : []),
  );
  return { ...rest, standing: [...rest.standing, issued] };
}

/** Makes the first in the queue the movement under way. */
export function beginNext(book: OrderBook): OrderBook {
  const [current, ...queue] = book.queue;
  return { ...withoutStanding(book, "stop", "face", "shape"), current, queue };
}

/** Puts a movement in the place of all other movements. Queued orders of other kinds go before it. */
export function replaceMovements(
  book: OrderBook,
  issued: IssuedOrder,
): { book: OrderBook; replaced: IssuedOrder[] } {
  const kept = book.queue.filter(({ order }) => !isMovement(order));
  return {
    book: { ...book, current: null, queue: [...kept, issued] },
    replaced: unfinished(book).filter(({ order }) => isMovement(order)),
  };
}

/** Every order that has not ended, first to last. */
export const unfinished = ({ current, queue }: OrderBook): IssuedOrder[] =>
  current ? [current, ...queue] : queue;

/** The last order of its kind, if `order` says the same and would replace nothing else. */
export function sameAs(book: OrderBook, order: Order): IssuedOrder | undefined {
  if (order.queue) return undefined;
  const movements = isMovement(order) ? unfinished(book).filter((issued) => isMovement(issued.order)) : [];
  const last = movements[0] ?? book.standing.find((issued) => issued.order.type === order.type);
  return last && movements.length < 2 && dequal(withoutAddressing(last.order), withoutAddressing(order))
    ? last
    : undefined;
}

const ADDRESSING = new Set(["queue", "squads", "formation"]);
const withoutAddressing = (order: Order): object =>
  Object.fromEntries(
    Object.entries(order).filter(([key, value]) => value !== undefined && !ADDRESSING.has(key)),
  );

export const mayFire = (book: OrderBook): boolean =>
  !book.standing.some(({ order }) => order.type === "fire" && !order.allowed);
export const isDelegated = (book: OrderBook): boolean =>
  book.standing.some(({ order }) => order.type === "delegate" && order.on);
