import { isHostOrder, type IssuedOrder } from "./orders.ts";
import { quote } from "./text.ts";
import type { Vec } from "./vec.ts";

/** A number to one decimal place, as a sentence shows it. */
export const formatNumber = (value: number): string => String(Math.round(value * 10) / 10);

export const formatPoint = ({ x, y }: Vec): string => `(${formatNumber(x)}, ${formatNumber(y)})`;

const GIVERS = { explicit: "the host", behaviour: "its behaviour", task: "its task", ai: "the team AI" };

/** What an order says to do, such as `move to (0, 40)`. */
export function formatAction({ order, groupTarget }: IssuedOrder): string {
  if (order.type === "move") return `move to ${formatPoint(groupTarget?.to ?? order.to)}`;
  if (order.type === "follow" && order.unit !== undefined) return `follow ${quote(order.unit)}`;
  return isHostOrder(order) ? quote(order.type) : order.type;
}

/** An order and who gave it, such as `move to (0, 40), from the host`. */
export const formatOrder = (issued: IssuedOrder): string =>
  `${formatAction(issued)}, from ${issued.peer === null ? GIVERS[issued.source] : quote(issued.peer)}`;
