import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, InspectionEvent } from "xstate";
import { describeChart, statesIn, type ChartTransition } from "../formats/charts/describe.ts";
import { builtInBehaviours, InputError, type Registry } from "../index.ts";
import * as machines from "../machines/index.ts";
import { quote } from "../model/text.ts";

/** Parts of a chart, in words. */
export type Reach = { reached: string[]; missed: string[] };

/** How much of one chart a run has seen. */
export type ChartReport = { chart: string; builtIn: boolean; states: Reach; transitions: Reach };

/** Every chart that a battle runs by itself, by name. */
export const builtInCharts: Readonly<Record<string, AnyStateMachine>> = Object.fromEntries([
  ...Object.values(machines).map((machine) => [machine.id, machine]),
  ...builtInBehaviours,
]);

/** A registry's charts, by name. Those of orders and modes begin with "order" and "mode". */
export const chartsOf = ({ behaviours, orders = {}, modes = {} }: Registry = {}): Record<
  string,
  AnyStateMachine
> => ({
  ...behaviours,
  ...Object.fromEntries(Object.entries(orders).map(([name, { behaviour }]) => [`order ${name}`, behaviour])),
  ...Object.fromEntries(Object.entries(modes).map(([name, chart]) => [`mode ${name}`, chart])),
});

const nodesIn = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values(node.states).flatMap(nodesIn),
];
const transitionsOf = (node: AnyStateNode): object[] =>
  [...node.transitions.values(), node.always ?? []].flat();
const short = (id: string): string => id.replace(/^root\./, "");

const describeTransition = ({ source, trigger, guard, targets }: ChartTransition): string =>
  `${short(source)} on ${trigger}${guard ? ` [${guard}]` : ""}${targets.length > 0 ? ` -> ${targets.map(short).join(", ")}` : ""}`;

/** Counts the states and transitions that actors reach. Give its `inspect` to a battle or to any actor. */
export class ChartCoverage {
  /** XState's own nodes and transitions. A battle runs copies of a behaviour, so they are matched up afterwards. */
  private readonly seen = new WeakSet<object>();
  private readonly running = new Set<AnyStateMachine>();
  private readonly reached = new Map<string, Set<string>>();

  /** `charts` are those to report on, by name. */
  constructor(private readonly charts: Readonly<Record<string, AnyStateMachine>> = builtInCharts) {
    const notAMachine = Object.entries(charts).find(
      ([, chart]) => typeof chart?.getStateNodeById !== "function",
    );
    if (notAMachine)
      throw new InputError(
        `ChartCoverage: ${quote(notAMachine[0])} is not a machine; give machines by name, such as { ...registry.behaviours, ...builtInCharts }`,
      );
  }

  readonly inspect = (event: InspectionEvent): void => {
    if (event.type !== "@xstate.microstep" && event.type !== "@xstate.snapshot") return;
    const { machine, _nodes } = event.snapshot as AnyMachineSnapshot;
    if (!machine) return;
    if (!this.running.has(machine) && this.running.size >= MOST_RUNNING) this.gather();
    this.running.add(machine);
    for (const node of _nodes) this.seen.add(node);
    if (event.type !== "@xstate.microstep") return;
    // A state that is left in the step in which its actor starts is in no snapshot.
    for (const transition of event._transitions) this.seen.add(transition).add(transition.source);
  };

  /** Adds what another run has reached, as one in another thread. */
  merge(reports: readonly ChartReport[]): void {
    for (const { chart, states, transitions } of reports)
      this.note(chart, [...states.reached, ...transitions.reached]);
  }

  /** What has been reached and what has not, chart by chart. */
  report(): ChartReport[] {
    this.gather();
    return Object.entries(this.charts).map(([chart, machine]) => {
      const sort = (parts: ChartPart[]): Reach => {
        const [reached, missed] = [true, false].map((wanted) =>
          parts
            .map(([, words]) => words)
            .filter((words) => (this.reached.get(chart)?.has(words) ?? false) === wanted),
        );
        return { reached, missed };
      };
      const { states, transitions } = partsOf(machine);
      return {
        chart,
        builtIn: builtInCharts[chart] === machine,
        states: sort(states),
        transitions: sort(transitions),
      };
    });
  }

  private note(chart: string, parts: string[]): void {
    this.reached.set(chart, new Set([...(this.reached.get(chart) ?? []), ...parts]));
  }

  private gather(): void {
    for (const machine of this.running) {
      for (const [chart, { root }] of Object.entries(this.charts)) {
        // A battle runs a copy of a host's machine, and `provide` makes one that shares its configuration.
        const { source = machine } = machine as { source?: AnyStateMachine };
        if (root.config !== source.root.config) continue;
        const { states, transitions } = partsOf(machine);
        this.note(
          chart,
          [...states, ...transitions].flatMap(([part, words]) => (this.seen.has(part) ? [words] : [])),
        );
      }
    }
    this.running.clear();
  }
}

/** Copies of charts that are kept before what they reached is gathered. */
const MOST_RUNNING = 100;

type ChartPart = [part: object, words: string];

/** A machine's own nodes and transitions, each with its description, which lists them in the same order. */
function partsOf(machine: AnyStateMachine): { states: ChartPart[]; transitions: ChartPart[] } {
  const nodes = nodesIn(machine.root);
  const states = statesIn(describeChart(machine).root);
  const words = states.flatMap((state) => state.transitions).map(describeTransition);
  // Candidates with unnamed guards read alike.
  const distinct = (said: string, at: number): string => {
    const earlier = words.slice(0, at).filter((other) => other === said).length;
    return earlier > 0 ? `${said} (${earlier + 1})` : said;
  };
  return {
    states: nodes
      .map((node, at): ChartPart => [node, short(states[at].id)])
      .filter((_, at) => at > 0 && states[at].type !== "history"),
    transitions: nodes.flatMap(transitionsOf).map((transition, at) => [transition, distinct(words[at], at)]),
  };
}

/** A line for each chart, and one for each part not reached. Beside the host's charts, a built-in one has only its line. */
export const describeCoverage = (reports: readonly ChartReport[]): string =>
  reports
    .flatMap(({ chart, builtIn, states, transitions }) => {
      const isBrief = builtIn && reports.some((other) => !other.builtIn);
      const share = ({ reached, missed }: Reach): string =>
        `${reached.length} of ${reached.length + missed.length}`;
      return [
        `${chart}: ${share(states)} states, ${share(transitions)} transitions`,
        ...(isBrief ? [] : [...states.missed, ...transitions.missed]).map((part) => `  not reached: ${part}`),
      ];
    })
    .join("\n");

/** A sentence for each of the host's charts that has a state which no battle reached. */
export const describeUnreached = (reports: readonly ChartReport[]): string[] =>
  reports
    .filter(({ builtIn, states }) => !builtIn && states.missed.length > 0)
    .map(({ chart, states: { missed, reached } }) => {
      const what = `the state${missed.length > 1 ? "s" : ""} ${missed.map(quote).join(", ")} of ${quote(chart)}`;
      const fix =
        reached.length === 0
          ? "It never started: if it needs input or fields, give them in `inputs`."
          : "Give more `seeds`, or an `opening`, `inputs` or `signals` that lead there.";
      return `No battle reached ${what}, so nothing was checked there. ${fix}`;
    });
