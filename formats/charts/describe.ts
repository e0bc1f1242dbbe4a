import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";

/** A statechart as plain JSON. */
export type Chart = { name: string; root: ChartState };

/** A state, with all that is inside it. */
export type ChartState = {
  /** Its path, such as `root.mustered.shared`. Safe inside a quoted CSS selector. */
  id: string;
  key: string;
  type: "atomic" | "compound" | "parallel" | "final" | "history";
  /** Whether its parent starts in it. */
  initial: boolean;
  history?: "shallow" | "deep";
  children: ChartState[];
  transitions: ChartTransition[];
};

/** One candidate transition for an event. */
export type ChartTransition = {
  /** Its state, its event and its place among that event's candidates, such as `root.empty:JOIN:0`. */
  id: string;
  source: string;
  /** None where the transition only runs actions. */
  targets: string[];
  /** The event's type: empty for `always`. */
  event: string;
  /** Whether the machine takes it by itself, as with `always` and `onDone`. */
  automatic: boolean;
  /** The event as a drawing names it. */
  trigger: string;
  guard: string | null;
  actions: string[];
};

/** Describes any XState 5 machine. One that has no id is titled `otherwise`. */
export function describeChart(machine: AnyStateMachine, otherwise = machine.id): Chart {
  const name = machine.config.id ?? otherwise;
  return { name, root: { ...describeState(machine.root), key: name } };
}

/** A state and all those inside it, parents first. */
export const statesIn = (state: ChartState): ChartState[] => [state, ...state.children.flatMap(statesIn)];

/** Whether the first id names a state inside the second's, at any depth. */
export const isInside = (id: string, outer: string): boolean => id.startsWith(`${outer}.`);

const encode = (key: string): string =>
  key.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16)}%`);
const idOf = (node: AnyStateNode): string => ["root", ...node.path.map(encode)].join(".");

function describeState(node: AnyStateNode): ChartState {
  const { parent } = node;
  return {
    id: idOf(node),
    key: node.key,
    type: node.type,
    initial: parent?.type === "compound" && parent.initial.target.includes(node),
    ...(node.type === "history" && { history: node.history || "shallow" }),
    children: Object.values(node.states).map(describeState),
    transitions: [...node.transitions, ["", node.always ?? []] as const].flatMap(([event, candidates]) =>
      candidates.map((candidate, index) => describeTransition(node, event, candidate, index)),
    ),
  };
}

function describeTransition(
  node: AnyStateNode,
  event: string,
  { target, guard, actions }: AnyTransitionDefinition,
  index: number,
): ChartTransition {
  return {
    id: `${idOf(node)}:${encode(event)}:${index}`,
    source: idOf(node),
    targets: (target ?? []).map(idOf),
    event,
    automatic: event === "" || event.startsWith("xstate.done.state."),
    trigger: triggerOf(node, event),
    guard: guard ? nameOf(guard) : null,
    actions: actions.map(nameOf),
  };
}

function triggerOf(node: AnyStateNode, event: string): string {
  if (event === "") return "always";
  if (event.startsWith("xstate.done.state.")) return "done";
  const after = node.after.find(({ eventType }) => eventType === event);
  if (after) return `after ${after.delay}`;
  return event.replace(/^xstate\.(done|error)\.actor\./, "$1: ");
}

/** A guard or an action in any of XState's forms: a name, a name with parameters, a combinator or a function. */
function nameOf(reference: unknown): string {
  if (typeof reference === "string") return reference;
  const { type, name, params, guards, stateValue } = reference as {
    type?: string;
    name?: string;
    params?: unknown;
    guards?: unknown[];
    stateValue?: unknown;
  };
  // Minifying renames a combinator's function, so it is known by what it answers.
  if (guards) return combined(reference as Combinator, guards);
  if (stateValue) return `in ${formatValue(stateValue)}`;
  if (typeof reference === "function") {
    return (
      type?.replace("xstate.", "") ?? (!name || name === "guard" || name === "actions" ? "inline" : name)
    );
  }
  if (params === undefined || typeof params === "function") return String(type);
  const values = typeof params === "object" && params ? Object.values(params) : [params];
  return `${type}(${values.map(formatValue).join(", ")})`;
}

type Combinator = { check(snapshot: object, args: object, self: { guards: (() => boolean)[] }): boolean };

function combined(combinator: Combinator, guards: unknown[]): string {
  const answer = (...given: boolean[]): boolean =>
    combinator.check({ machine: {} }, {}, { guards: given.map((value) => () => value) });
  const names = guards.map((guard) =>
    ((guard as { guards?: unknown[] }).guards?.length ?? 0) > 1 ? `(${nameOf(guard)})` : nameOf(guard),
  );
  return answer(false) ? `not ${names[0]}` : names.join(answer(true, false) ? " or " : " and ");
}

const formatValue = (value: unknown): string =>
  typeof value === "object" ? JSON.stringify(value) : String(value);
