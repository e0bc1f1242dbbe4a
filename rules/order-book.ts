import { dequal } from "dequal";
import { fieldsOf, type IssuedOrder, type Maker, type Order } from "../model/orders.ts";
import { endsMovement, isMovement } from "./order-table.ts";

/** A squad's orders. */
export type OrderBook = {
  /** The movement under way. */
  current: IssuedOrder | null;
  /** The host's order under way. Meanwhile `current` and the head of the queue are its parts, and the rest waits. */
  hostOrder: IssuedOrder | null;
  queue: IssuedOrder[];
  /** The last of each kind of order that is done at once and then stays in force, such as `fire`. */
  standing: IssuedOrder[];
};

export const NO_ORDERS: OrderBook = { current: null, hostOrder: null, queue: [], standing: [] };

/** Whether the machine of the host's order under way gave an order. */
export const isPart = ({ hostOrder }: OrderBook, { partOf }: Maker): boolean =>
  hostOrder !== null && partOf === hostOrder.id;

/** The order that may begin once the squad has no movement under way. */
export const nextOf = (book: OrderBook): IssuedOrder | undefined =>
  !book.hostOrder || isPart(book, book.queue[0] ?? {}) ? book.queue[0] : undefined;

/** Puts an order at the back of the queue, or a part behind the other parts. */
export function enqueue(book: OrderBook, issued: IssuedOrder): OrderBook {
  const ahead = isPart(book, issued) ? book.queue.filter((other) => isPart(book, other)) : book.queue;
  return { ...book, queue: book.queue.toSpliced(ahead.length, 0, issued) };
}

/** The book without some orders that have not ended. */
export function withoutOrders(book: OrderBook, gone: readonly IssuedOrder[]): OrderBook {
  const unlessGone = (issued: IssuedOrder | null): IssuedOrder | null =>
    issued && gone.includes(issued) ? null : issued;
  const queue = book.queue.filter(unlessGone);
  return { ...book, current: unlessGone(book.current), hostOrder: unlessGone(book.hostOrder), queue };
}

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

/** Makes the first in the queue the movement, or the host's order, under way. */
export function beginNext(book: OrderBook, as: "current" | "hostOrder"): OrderBook {
  const [next, ...queue] = book.queue;
  return { ...withoutStanding(book, "stop", "face", "shape"), [as]: next, queue };
}

/**
 * Puts a movement in the place of all other movements, and of a host's order with its parts. A part replaces only
 * other parts. Queued orders of other kinds go before it.
 */
export function replaceMovements(
  book: OrderBook,
  issued: IssuedOrder,
): { book: OrderBook; replaced: IssuedOrder[] } {
  const replaced = unfinished(book).filter((other) =>
    isPart(book, issued)
      ? isPart(book, other) && isMovement(other.order)
      : isPart(book, other) || isMovement(other.order),
  );
  return { book: enqueue(withoutOrders(book, replaced), issued), replaced };
}

/** Every order that has not ended, first to last. */
export function unfinished({ current, hostOrder, queue }: OrderBook): IssuedOrder[] {
  const waiting = hostOrder ? [hostOrder, ...queue] : queue;
  return current ? [current, ...waiting] : waiting;
}

/** The last order of its kind, if `order` says the same and would replace nothing else. */
export function sameAs(book: OrderBook, order: Order, maker: Maker): IssuedOrder | undefined {
  if (order.queue) return undefined;
  const isRival = (other: IssuedOrder): boolean =>
    isMovement(other.order) && isPart(book, other) === isPart(book, maker);
  const movements = isMovement(order) ? unfinished(book).filter(isRival) : [];
  const last = movements[0] ?? book.standing.find((issued) => issued.order.type === order.type);
  const isSame = last?.order.type === order.type && dequal(fieldsOf(last.order), fieldsOf(order));
  return isSame && movements.length < 2 ? last : undefined;
}

export const mayFire = (book: OrderBook): boolean =>
  !book.standing.some(({ order }) => order.type === "fire" && !order.allowed);
export const isDelegated = (book: OrderBook): boolean =>
  book.standing.some(({ order }) => order.type === "delegate" && order.on);
