import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, StateValue } from "xstate";
import { getShortestPaths } from "xstate/graph";
import { InputError } from "../model/input-error.ts";

/** The fewest events that bring a chart to a state. */
export type ChartPath = { state: StateValue; events: AnyEventObject[] };

/** How a chart is explored. */
export type PathOptions = {
  input?: unknown;
  /** Events that carry data, or several of one type. Other types are sent bare. All have `tick: 0` unless they say. */
  events?: readonly AnyEventObject[];
  /** The part of the context that guards read, where states alone do not decide what comes next. */
  remember?: (context: never) => unknown;
};

/** A shortest path to each state that a chart's events can reach, found by `xstate/graph`. Others are left out. */
export function chartPaths(machine: AnyStateMachine, options: PathOptions = {}): ChartPath[] {
  try {
    return explore(machine, options);
  } catch (cause) {
    const error = new InputError(
      "chartPaths: the chart threw. Events are sent with only `type` and `tick`, so give those whose fields it reads " +
        `as \`events\`, such as { events: [{ type: "unit.died", view }] }, and its input as \`input\`.\n${String(cause)}`,
    );
    throw Object.assign(error, { cause });
  }
}

function explore(machine: AnyStateMachine, { input, events = [], remember }: PathOptions): ChartPath[] {
  const bare = machine.events
    .filter((type) => !events.some((event) => event.type === type))
    .map((type) => ({ type }));
  const paths = getShortestPaths(machine, {
    input,
    events: [...events, ...bare].map((event) => ({ tick: 0, ...event })),
    serializeState: ({ value, context }: AnyMachineSnapshot) =>
      JSON.stringify([value, remember?.(context as never)]),
  });
  // XState keeps a throw at the start in the snapshot.
  if (paths[0]?.state.status === "error") throw paths[0].state.error;
  // The first step of each is the actor's own start.
  return paths.map(({ state, steps }) => ({
    state: state.value,
    events: steps.slice(1).map(({ event }) => event),
  }));
}
