import type { Giver, Maker, OrderSource } from "../model/orders.ts";

/**
 * The states of a squad's `control` region, from the strongest hold to the weakest, each with those who may give the
 * squad orders in it. In `taken`, only the machine that has taken control may.
 */
const CONTROL = {
  taken: [],
  ordered: ["explicit"],
  stopped: ["explicit"],
  onTask: ["explicit", "task"],
  delegated: ["explicit", "ai"],
  behaviour: ["explicit", "task", "behaviour"],
  free: ["explicit", "task", "behaviour", "ai"],
} satisfies Record<string, OrderSource[]>;

/** Who commands a squad. */
export type Control = keyof typeof CONTROL;

export const mayCommand = (control: Control, source: OrderSource): boolean =>
  (CONTROL[control] as OrderSource[]).includes(source);

/** What a squad's chart keeps of the giver that has taken control. */
export const makerOf = ({ behaviour, partOf }: Giver): Maker =>
  partOf === undefined ? { behaviour } : { partOf };

/** Whether an order is a controller's own. A host's order counts as its own machine's. */
export const isMadeBy = ({ behaviour, partOf }: Maker, order: Maker & { id?: string }): boolean =>
  partOf === undefined ? order.behaviour === behaviour : order.partOf === partOf || order.id === partOf;
