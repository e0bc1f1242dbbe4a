import type { AnyStateMachine } from "xstate";
import { statesOf } from "./chart.ts";

/** The event descriptors of each chart, such as `unit.died` and `unit.*`. */
const descriptors = new WeakMap<AnyStateMachine, string[]>();

/** Whether an event of this type could change a machine. A send costs far more than this test. */
export function hears(chart: AnyStateMachine, type: string): boolean {
  let known = descriptors.get(chart);
  // The guard of an `always` is asked again after any event.
  known ??= statesOf(chart.root).flatMap((node) =>
    node.always?.length ? "*" : [...node.transitions.keys()],
  );
  descriptors.set(chart, known);
  return known.some(
    (each) => each === type || (each.endsWith("*") && `${type}.`.startsWith(each.slice(0, -1))),
  );
}
