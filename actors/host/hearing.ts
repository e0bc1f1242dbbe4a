import type { AnyStateMachine } from "xstate";
import { statesOf } from "./chart.ts";

const heard = new WeakMap<AnyStateMachine, string[]>();

/** The events that a machine has transitions for. XState's own `events` leaves out those with no target or action. */
export function eventsOf(chart: AnyStateMachine): string[] {
  let events = heard.get(chart);
  if (!events)
    heard.set(
      chart,
      (events = [...new Set(statesOf(chart.root).flatMap((node) => [...node.transitions.keys()]))]),
    );
  return events;
}

/** Whether a machine has a transition for an event, in any state. A send costs far more than this test. */
export const listensFor = (chart: AnyStateMachine, type: string): boolean =>
  eventsOf(chart).some(
    (each: string) => each === type || (each.endsWith("*") && `${type}.`.startsWith(each.slice(0, -1))),
  );

/** Whether any event at all may change a machine: the guard of an `always` is asked again after each. */
export const hasAlways = ({ root }: AnyStateMachine): boolean =>
  statesOf(root).some((node) => node.always?.length);
