import type { IssuedOrder } from "./orders.ts";
import { quote } from "./text.ts";
import type { Vec } from "./vec.ts";

/** A number to one decimal place, as a sentence shows it. */
export const formatNumber = (value: number): string => String(Math.round(value * 10) / 10);

export const formatPoint = ({ x, y }: Vec): string => `(${formatNumber(x)}, ${formatNumber(y)})`;

const GIVERS = { explicit: "the host", behaviour: "its behaviour", task: "its task", ai: "the team AI" };

/** An order and who gave it, such as `move to (0, 40), from the host`. */
export function formatOrder({ order, groupTarget, peer, source }: IssuedOrder): string {
  const what = order.type === "move" ? `move to ${formatPoint(groupTarget?.to ?? order.to)}` : order.type;
  return `${what}, from ${peer === null ? GIVERS[source] : quote(peer)}`;
}
