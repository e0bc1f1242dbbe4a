import { dequal } from "dequal";
import { matchesState, pathToStateValue } from "xstate";
import type { Breakpoint } from "../../formats/inspection.ts";
import type { Transition } from "../../index.ts";
import { InputError } from "../../model/input-error.ts";
import { PAST_LIMIT } from "../../model/values.ts";

const MOST_BREAKPOINTS = 100;

/** The list with one breakpoint set or cleared. */
export function withBreakpoint(all: Breakpoint[], breakpoint: Breakpoint, on: boolean): Breakpoint[] {
  const others = all.filter((other) => !dequal(other, breakpoint));
  if (!on) return others;
  if (others.length >= MOST_BREAKPOINTS)
    throw new InputError(`${PAST_LIMIT} ${MOST_BREAKPOINTS} breakpoints`);
  return [...others, breakpoint];
}

/** Whether a transition enters a breakpoint's state from outside it. */
export function trips({ kind, id, from, to }: Transition, breakpoint: Breakpoint): boolean {
  if (breakpoint.kind !== kind || (breakpoint.id ?? id) !== id) return false;
  const state = pathToStateValue(breakpoint.state);
  return matchesState(state, to) && !matchesState(state, from);
}
