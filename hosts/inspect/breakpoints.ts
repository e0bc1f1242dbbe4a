import { dequal } from "dequal";
import { matchesState, pathToStateValue } from "xstate";
import { isMeant, type Breakpoint } from "../../formats/inspector-protocol.ts";
import type { Transition } from "../../index.ts";
import { InputError } from "../../model/input-error.ts";
import { PAST_LIMIT } from "../../model/values.ts";

const MAX_BREAKPOINTS = 100;

/** The list with one breakpoint set or cleared. */
export function withBreakpoint(all: Breakpoint[], breakpoint: Breakpoint, on: boolean): Breakpoint[] {
  const others = all.filter((other) => !dequal(other, breakpoint));
  if (!on) return others;
  if (others.length >= MAX_BREAKPOINTS) throw new InputError(`${PAST_LIMIT} ${MAX_BREAKPOINTS} breakpoints`);
  return [...others, breakpoint];
}

/** Whether a transition enters a breakpoint's state from outside it. */
export function hitsBreakpoint({ from, to, ...actor }: Transition, breakpoint: Breakpoint): boolean {
  if (!isMeant(actor, breakpoint)) return false;
  const state = pathToStateValue(breakpoint.state);
  return matchesState(state, to) && !matchesState(state, from);
}
