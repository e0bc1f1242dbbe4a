import {
  emit,
  type AnyActorScope,
  type AnyStateMachine,
  type AnyStateNode,
  type AnyTransitionDefinition,
  type EventObject,
  type UnknownAction,
} from "xstate";
import { NOT_ASYNC, syncResult } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";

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

const transitionsOf = (node: AnyStateNode): AnyTransitionDefinition[] => [
  ...[...node.transitions.values()].flat(),
  ...(node.always ?? []),
];

/** Whether a value is an async function, or holds one as `assign({ … })` and `and([ … ])` may. */
function isAsync(value: unknown): boolean {
  if (typeof value !== "function") return isHolder(value) && Object.values(value).some(isAsyncFunction);
  return isAsyncFunction(value) || ("guards" in value && Object.values(value.guards as object).some(isAsync));
}

const isHolder = (value: unknown): value is object => typeof value === "object" && value !== null;
const isAsyncFunction = (value: unknown): boolean =>
  typeof value === "function" && value.constructor.name === "AsyncFunction";

/** Checks that an entry of the registry is a machine that a snapshot can hold. */
export function checkBehaviour(value: unknown, where: string): AnyStateMachine {
  const machine = value as AnyStateMachine | null | undefined;
  if (typeof machine?.provide !== "function" || !machine.root)
    throw new InputError(
      `${where}: must be an XState 5 machine, from createMachine or setup().createMachine`,
    );
  if (isAsync(machine.config.context)) throw new InputError(`${where}: its context is async; ${NOT_ASYNC}`);
  for (const [name, guard] of Object.entries(machine.implementations.guards))
    if (isAsync(guard)) throw new InputError(`${where}: the guard ${quote(name)} is async; ${NOT_ASYNC}`);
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
  const transitions = transitionsOf(node);
  if (transitions.some(({ guard }) => isAsync(guard))) return `has an async guard; ${NOT_ASYNC}`;
  for (const action of [...node.entry, ...node.exit, ...transitions.flatMap(({ actions }) => actions)]) {
    const implementation = implementationOf(machine, action) ?? {};
    const { type, delay } = implementation as { type?: string; delay?: unknown };
    if (delay !== undefined)
      return `sends an event with a \`delay\`, which a restore would lose; ${USE_A_DEADLINE}`;
    if (type === "xstate.spawnChild")
      return `uses \`spawnChild\`, whose actor a restore would start again; ${USE_NO_CHILD}`;
    if (Object.values(implementation).some(isAsync)) return `gives ${type} an async function; ${NOT_ASYNC}`;
  }
}

const implementationOf = ({ implementations }: AnyStateMachine, action: UnknownAction): unknown =>
  typeof action === "function"
    ? action
    : implementations.actions[typeof action === "string" ? action : action.type];

/** Is given what each of a behaviour's own actions returns, with the id of the behaviour's actor. */
export type RunAction = (returned: unknown, actor: string) => void;

/** XState drops what an action returns, so the rejection of an async one would end the process. */
const guardActions = (scope: AnyActorScope, onReturn: RunAction): AnyActorScope => ({
  ...scope,
  actionExecutor: ({ exec, ...action }) =>
    scope.actionExecutor({
      ...action,
      exec: exec && ((info, params) => onReturn(exec(info, params), scope.id)),
    }),
});

/** The same guard, context, output or built-in action, but a promise from a host's function in it throws. */
function refusingPromises<Code>(code: Code): Code {
  if (typeof code !== "function") return code;
  const { guards, assignment } = code as { guards?: unknown[]; assignment?: object };
  const copy = Object.assign((...given: unknown[]) => syncResult(code(...given)), code);
  if (guards) return Object.assign(copy, { guards: guards.map(refusingPromises) });
  return assignment
    ? Object.assign(copy, {
        assignment: isHolder(assignment) ? eachRefusing(assignment) : refusingPromises(assignment),
      })
    : copy;
}

const eachRefusing = <Holder extends object>(holder: Holder, wrap = refusingPromises<unknown>): Holder =>
  Object.fromEntries(Object.entries(holder).map(([name, code]) => [name, wrap(code)])) as Holder;

/** A host's own action may be async. */
const ifAssign = <Action>(action: Action): Action =>
  typeof action === "function" && "assignment" in action ? refusingPromises(action) : action;

/** A copy of a chart that cannot loop for ever, and that says which state each of its effects comes from. */
export function markChart(machine: AnyStateMachine, runAction: RunAction): AnyStateMachine {
  const { guards, actions } = machine.implementations;
  const copy = machine.provide({ guards: eachRefusing(guards), actions: eachRefusing(actions, ifAssign) });
  copy.config = { ...copy.config, context: refusingPromises(copy.config.context) };
  const { transition, getInitialSnapshot } = copy;
  copy.transition = (snapshot, event, scope) => transition(snapshot, event, guardActions(scope, runAction));
  copy.getInitialSnapshot = (scope, input) => getInitialSnapshot(guardActions(scope, runAction), input);
  copy.options = { ...copy.options, maxIterations: MOST_STEPS };
  for (const node of statesOf(copy.root)) {
    const mark = (type: Mark["type"]): UnknownAction =>
      emit({ type, state: node.id } as Mark as EventObject) as UnknownAction;
    node.entry = [mark("musterline.entering"), ...node.entry.map(ifAssign), mark("musterline.entered")];
    node.exit = [...node.exit.map(ifAssign), mark("musterline.left")];
    node.output = refusingPromises(node.output);
    for (const each of transitionsOf(node))
      Object.assign(each, { guard: refusingPromises(each.guard), actions: each.actions.map(ifAssign) });
  }
  return copy;
}
