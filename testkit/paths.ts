import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  EventFromLogic,
  InputFrom,
  SnapshotFrom,
  StateValue,
} from "xstate";
import { getShortestPaths } from "xstate/graph";
import { InputError } from "../model/input-error.ts";
import { samplesOf, type PathOptions } from "./chart-samples.ts";

/** The fewest events that bring a chart to a state. */
export type ChartPath = { state: StateValue; events: AnyEventObject[] };

/** Options for the functions of `xstate/graph`. */
export type GraphOptions<Machine extends AnyStateMachine> = {
  input: InputFrom<Machine>;
  events: EventFromLogic<Machine>[];
  serializeState(snapshot: SnapshotFrom<Machine>): string;
};

/** What `getShortestPaths`, `createTestModel` and the like need to walk a chart, and to come to an end. */
export function graphOptions<Machine extends AnyStateMachine>(
  machine: Machine,
  options: PathOptions = {},
): GraphOptions<Machine> {
  const own = samplesOf(machine) ?? {};
  const { input = own.input, remember = own.remember } = options;
  const events = [own.events ?? [], machine.events.map((type) => ({ type }))].reduce(
    (given, more) => [...given, ...more.filter(({ type }) => !given.some((event) => event.type === type))],
    options.events ?? [],
  );
  return {
    input: input as InputFrom<Machine>,
    events: events.map((event) => ({ tick: 0, ...event }) as EventFromLogic<Machine>),
    serializeState: ({ value, context }: AnyMachineSnapshot) =>
      JSON.stringify([value, remember?.(context as never)]),
  };
}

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

function explore(machine: AnyStateMachine, options: PathOptions): ChartPath[] {
  const paths = getShortestPaths(machine, graphOptions(machine, options));
  // XState keeps a throw at the start in the snapshot.
  if (paths[0]?.state.status === "error") throw paths[0].state.error;
  // The first step of each is the actor's own start.
  return paths.map(({ state, steps }) => ({
    state: state.value,
    events: steps.slice(1).map(({ event }) => event),
  }));
}
