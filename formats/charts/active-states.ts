import type { StateValue } from "xstate";
import { isInside, statesIn, type Chart, type ChartState, type ChartTransition } from "./describe.ts";

/** The ids of the states that are active at a state value, parents first. */
export function activeStates(chart: Chart, value: StateValue): string[] {
  return activeIn(chart.root, value).map(({ id }) => id);
}

/**
 * The ids of the transitions that explain a step, with the `always` and `onDone` ones that followed the event.
 * Guards are not run, so where several candidates end in the same states, all are given.
 */
export function matchingTransitions(
  chart: Chart,
  step: { from: StateValue; to: StateValue; event: string },
): string[] {
  const states = statesIn(chart.root);
  const byId = new Map(states.map((state) => [state.id, state]));
  const from = new Set(activeStates(chart, step.from));
  const to = new Set(activeStates(chart, step.to));
  const automatic = states.flatMap(({ transitions }) => transitions.filter((each) => each.automatic));

  function isReached(id: string): boolean {
    return to.has(byId.get(id)?.type === "history" ? id.slice(0, id.lastIndexOf(".")) : id);
  }

  /** Whether an automatic transition could have left a state that the step passed through. */
  function leaves({ source, targets }: ChartTransition, passed: string): boolean {
    return targets.length > 0 && !to.has(source) && (source === passed || isInside(passed, source));
  }

  /** A state, and those that entering it enters by default. */
  function entered(state: ChartState): string[] {
    const inner = state.children.filter(({ initial }) => initial || state.type === "parallel");
    return [state.id, ...inner.flatMap(entered)];
  }

  /** The transition and those that carry on from it to where the step ended, or none if it leads elsewhere. */
  function chainFrom(transition: ChartTransition, seen = new Set<ChartTransition>()): ChartTransition[] {
    if (seen.has(transition)) return [];
    seen.add(transition);
    const passed = transition.targets.flatMap((id) => entered(byId.get(id) as ChartState));
    const onward = automatic.filter((next) => passed.some((id) => leaves(next, id)));
    const direct = onward.filter(({ targets }) => targets.every(isReached));
    const rest = (direct.length > 0 ? direct : onward).flatMap((next) => chainFrom(next, seen));
    return rest.length > 0 || transition.targets.every(isReached) ? [transition, ...rest] : [];
  }

  function enters({ targets }: ChartTransition): boolean {
    return targets.some((target) => isReached(target) && !from.has(target));
  }

  const eventless = automatic
    .filter(({ source }) => from.has(source))
    .map((transition) => chainFrom(transition))
    .filter((steps) => steps.some(enters))
    .flat();

  /** Whether only the event can account for where this chain of transitions ends. */
  function isNeeded(steps: ChartTransition[]): boolean {
    return steps.some((each) => enters(each) && !eventless.includes(each));
  }

  /** As in XState, a state handles an event only if no active state inside it did. */
  function taken(state: ChartState): ChartTransition[] {
    const inner = state.children.filter(({ id }) => from.has(id)).flatMap(taken);
    if (isNeeded(inner) || inner.some(({ guard }) => guard === null)) return inner;
    const chains = state.transitions
      .filter(({ event }) => matchesEvent(event, step.event))
      .map((each) => chainFrom(each));
    return (chains.some(isNeeded) ? chains.filter(isNeeded) : [inner, ...chains]).flat();
  }

  return [...new Set([...taken(chart.root), ...eventless].map(({ id }) => id))];
}

function activeIn(state: ChartState, value: StateValue | undefined): ChartState[] {
  const inner = new Map(typeof value === "string" ? [[value, undefined]] : Object.entries(value ?? {}));
  const active = state.children.filter(({ key }) => inner.has(key));
  return [state, ...active.flatMap((child) => activeIn(child, inner.get(child.key)))];
}

const matchesEvent = (pattern: string, event: string): boolean =>
  pattern === event ||
  pattern === "*" ||
  (pattern.endsWith(".*") && `${event}.`.startsWith(pattern.slice(0, -1)));
