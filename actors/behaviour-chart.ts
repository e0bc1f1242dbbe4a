import { emit, type AnyStateMachine, type AnyStateNode, type EventObject, type UnknownAction } from "xstate";
import { InputError } from "../model/input-error.ts";
import { quote } from "../model/text.ts";

/** Steps that a behaviour may take in answer to one event. */
export const MOST_STEPS = 1000;

export const USE_A_DEADLINE =
  'emit({ type: "deadline", event, seconds }) instead, which counts ticks and is saved';
export const USE_NO_CHILD = "keep its state in this machine, and do other work in an event handler";

/** What a marked chart emits round each state's entry actions, and after its exit actions. */
export type Mark = { type: "musterline.entering" | "musterline.entered" | "musterline.left"; state: string };

const statesOf = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values(node.states).flatMap(statesOf),
];

/** Checks that an entry of the registry is a machine that a snapshot can hold. */
export function checkBehaviour(value: unknown, where: string): AnyStateMachine {
  const machine = value as AnyStateMachine | null | undefined;
  if (typeof machine?.provide !== "function" || !machine.root)
    throw new InputError(
      `${where}: must be an XState 5 machine, from createMachine or setup().createMachine`,
    );
  for (const node of statesOf(machine.root)) {
    const problem = problemIn(machine, node);
    if (problem) throw new InputError(`${where}: the state ${quote(node.id)} ${problem}`);
  }
  return machine;
}

function problemIn(machine: AnyStateMachine, node: AnyStateNode): string | undefined {
  if (node.after.length > 0) return `uses \`after\`, whose timer a restore would lose; ${USE_A_DEADLINE}`;
  if (node.invoke.length > 0)
    return `uses \`invoke\`, whose actor a restore would start again; ${USE_NO_CHILD}`;
  const transitions = [...[...node.transitions.values()].flat(), ...(node.always ?? [])];
  for (const action of [...node.entry, ...node.exit, ...transitions.flatMap(({ actions }) => actions)]) {
    const { type, delay } = (implementationOf(machine, action) ?? {}) as { type?: string; delay?: unknown };
    if (delay !== undefined)
      return `sends an event with a \`delay\`, which a restore would lose; ${USE_A_DEADLINE}`;
    if (type === "xstate.spawnChild")
      return `uses \`spawnChild\`, whose actor a restore would start again; ${USE_NO_CHILD}`;
  }
}

const implementationOf = ({ implementations }: AnyStateMachine, action: UnknownAction): unknown =>
  typeof action === "function"
    ? action
    : implementations.actions[typeof action === "string" ? action : action.type];

/** A copy of a chart that cannot loop for ever, and that says which state each of its effects comes from. */
export function markChart(machine: AnyStateMachine): AnyStateMachine {
  const copy = machine.provide({});
  copy.options = { ...copy.options, maxIterations: MOST_STEPS };
  for (const node of statesOf(copy.root)) {
    const mark = (type: Mark["type"]): UnknownAction =>
      emit({ type, state: node.id } as Mark as EventObject) as UnknownAction;
    node.entry = [mark("musterline.entering"), ...node.entry, mark("musterline.entered")];
    node.exit = [...node.exit, mark("musterline.left")];
  }
  return copy;
}
