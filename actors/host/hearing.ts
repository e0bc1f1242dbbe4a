import type { AnyStateMachine } from "xstate";
import { statesOf } from "./chart.ts";

/** Whether a machine has a transition for an event, in any state. A send costs far more than this test. */
export const listensFor = ({ events }: AnyStateMachine, type: string): boolean =>
  events.some(
    (each: string) => each === type || (each.endsWith("*") && `${type}.`.startsWith(each.slice(0, -1))),
  );

/** Whether any event at all may change a machine: the guard of an `always` is asked again after each. */
export const hasAlways = ({ root }: AnyStateMachine): boolean =>
  statesOf(root).some((node) => node.always?.length);
