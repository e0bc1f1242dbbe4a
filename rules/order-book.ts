import { dequal } from "dequal";
import { isMovement, type IssuedOrder, type Order } from "../model/orders.ts";

/** A squad's orders. */
export type OrderBook = {
  /** The movement under way. */
  current: IssuedOrder | null;
  queue: IssuedOrder[];
  /** The last of each kind of order that is done at once and then stays in force, such as `fire`. */
  standing: IssuedOrder[];
};

/** The book without standing orders of these types. */
export const lapse = (book: OrderBook, ...types: Order["type"][]): OrderBook => ({
  ...book,
  standing: book.standing.filter(({ order }) => !types.includes(order.type)),
});

/** Records an order that is done at once. */
export function putInForce(book: OrderBook, given: IssuedOrder): OrderBook {
  const rest = lapse(book, given.order.type);
  return { ...rest, standing: [...rest.standing, given] };
}

/** Makes the first in the queue the movement under way. */
export function beginNext(book: OrderBook): OrderBook {
  const [current, ...queue] = book.queue;
  return { ...lapse(book, "stop", "face", "shape"), current, queue };
}

/** Puts a movement in the place of all other movements. Queued orders of other kinds go before it. */
export function replaceMovements(
  book: OrderBook,
  given: IssuedOrder,
): { book: OrderBook; replaced: IssuedOrder[] } {
  const kept = book.queue.filter(({ order }) => !isMovement(order));
  return {
    book: { ...book, current: null, queue: [...kept, given] },
    replaced: unfinished(book).filter(({ order }) => isMovement(order)),
  };
}

/** Every order that has not ended, first to last. */
export const unfinished = ({ current, queue }: OrderBook): IssuedOrder[] =>
  current ? [current, ...queue] : queue;

/** The order in force that `order` would only repeat. */
export function repeated(book: OrderBook, order: Order): IssuedOrder | undefined {
  // The enemy may have moved since.
  if (order.queue || (order.type === "face" && order.facing === "enemy")) return undefined;
  const movement = unfinished(book).find((given) => isMovement(given.order));
  const inForce =
    isMovement(order) && movement ? movement : book.standing.find((given) => given.order.type === order.type);
  return inForce && dequal(gist(inForce.order), gist(order)) ? inForce : undefined;
}

const ADDRESSING = new Set(["queue", "squads", "formation"]);
const gist = (order: Order): object =>
  Object.fromEntries(
    Object.entries(order).filter(([key, value]) => value !== undefined && !ADDRESSING.has(key)),
  );

export const mayFire = (book: OrderBook): boolean =>
  !book.standing.some(({ order }) => order.type === "fire" && !order.allowed);
export const isDelegated = (book: OrderBook): boolean =>
  book.standing.some(({ order }) => order.type === "delegate" && order.on);
