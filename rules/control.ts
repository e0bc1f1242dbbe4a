import type { OrderSource } from "../model/orders.ts";

/**
 * The states of a squad's `control` region, from the strongest hold to the weakest, each with those who may give the
 * squad orders in it.
 */
const CONTROL = {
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
