import type { Given } from "./orders.ts";
import { quote } from "./text.ts";
import type { Vec } from "./vec.ts";

/** A number to one decimal place, as a sentence shows it. */
export const tenths = (value: number): string => String(Math.round(value * 10) / 10);

export const sayPoint = ({ x, y }: Vec): string => `(${tenths(x)}, ${tenths(y)})`;

const GIVERS = { explicit: "the host", behaviour: "its behaviour", task: "its task", ai: "the team AI" };

/** An order and who gave it, such as `move to (0, 40), from the host`. */
export function sayOrder({ order, part, peer, source }: Given): string {
  const what = order.type === "move" ? `move to ${sayPoint(part?.to ?? order.to)}` : order.type;
  return `${what}, from ${peer === null ? GIVERS[source] : quote(peer)}`;
}
