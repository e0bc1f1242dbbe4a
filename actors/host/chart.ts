import {
  emit,
  StateMachine,
  type AnyActorScope,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  type EventObject,
} from "xstate";
import { isPromise, NOT_ASYNC, syncResult } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { suggest } from "../../model/spelling.ts";
import { quote } from "../../model/text.ts";

/** Steps that a host's machine may take in answer to one event. */
export const MOST_STEPS = 1000;

export const USE_A_DEADLINE =
  'emit({ type: "deadline", event, seconds }) instead, which counts ticks and is saved';
export const USE_NO_CHILD = "keep its state in this machine, and do other work in an event handler";

/** What a marked chart emits round each state's entry actions, after its exit actions, and for an async action. */
export type Mark =
  | { type: "musterline.entering" | "musterline.entered" | "musterline.left"; state: string }
  | { type: "musterline.promised"; promise: PromiseLike<unknown> };

/** Copying a machine costs more than the rest of a battle's start, and no copy is changed afterwards. */
const copies = new WeakMap<AnyStateMachine, AnyStateMachine>();

/** Checks that an entry of the registry is a machine that a snapshot can hold. An error names `where`. */
export function checkChart(value: unknown, where: string): AnyStateMachine {
  const machine = value as AnyStateMachine | null | undefined;
  if (typeof machine?.provide !== "function" || !machine.root)
    throw new InputError(
      `${where}: must be an XState 5 machine, from createMachine or setup().createMachine`,
    );
  marked(machine, where);
  return machine;
}

/**
 * The copy of a machine that a battle runs. It cannot loop for ever or wait for a promise, and says which state each
 * of its effects comes from.
 */
export function marked(machine: AnyStateMachine, where = machine.id): AnyStateMachine {
  const copy = copies.get(machine) ?? new MarkedChart(machine, where);
  copies.set(machine, copy);
  return copy;
}

export const statesOf = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values(node.states).flatMap(statesOf),
];

const mapValues = <Holder extends object>(
  holder: Holder,
  map: (value: never, name: string) => unknown,
): Holder =>
  Object.fromEntries(
    Object.entries(holder).map(([name, value]) => [name, map(value as never, name)]),
  ) as Holder;

type Config = Record<string, unknown>;

const Machine = StateMachine as unknown as new (config: Config, implementations: object) => AnyStateMachine;

/** A machine built from a marked copy of a host's configuration. The host's own is left as it is. */
class MarkedChart extends Machine {
  constructor(
    /** The host's machine. */
    readonly source: AnyStateMachine,
    where: string,
  ) {
    const { guards, actions } = source.implementations;
    const context = syncOnly(source.config.context, `${where}: its context is async`);
    const root = markState(source.root, where);
    // XState drops a final state's output unless the machine has one too.
    const output = root.output ?? (({ event }: { event: { output?: unknown } }) => event.output);
    super(
      { ...root, context, output, options: { ...source.options, maxIterations: MOST_STEPS } },
      {
        ...source.implementations,
        guards: mapValues(guards, (guard, name) =>
          syncOnly(guard, `${where}: the guard ${quote(name)} is async`),
        ),
        actions: mapValues(actions, (action, name) =>
          readAction(action, `${where}: the action ${quote(name)}`),
        ),
      },
    );
    // Inspectors draw `config`, and should show the chart without its marks. XState reads only `context` of it now.
    this.config = { ...source.config, context };
  }

  override transition(
    snapshot: AnyMachineSnapshot,
    event: AnyEventObject,
    scope: AnyActorScope,
  ): AnyMachineSnapshot {
    return super.transition(snapshot, event, markingPromises(scope));
  }

  override getInitialSnapshot(scope: AnyActorScope, input?: unknown): AnyMachineSnapshot {
    return super.getInitialSnapshot(markingPromises(scope), input);
  }
}

const listOf = (given: unknown): unknown[] => (given === undefined ? [] : [given].flat());

/** The configuration of a state and of those inside it, with marks round its entry and after its exit. */
function markState(node: AnyStateNode, where: string): Config {
  const subject = `${where}: the state ${quote(node.id)}`;
  if (node.after.length > 0)
    throw new InputError(`${subject} uses \`after\`, whose timer a restore would lose; ${USE_A_DEADLINE}`);
  if (node.invoke.length > 0)
    throw new InputError(
      `${subject} uses \`invoke\`, whose actor a restore would start again; ${USE_NO_CHILD}`,
    );
  checkInitial(node, subject);
  const read = (actions: unknown): unknown[] => listOf(actions).map((action) => readAction(action, subject));
  const mark = (type: Mark["type"]): unknown => emit({ type, state: node.id } as EventObject);
  const readTransition = (given: unknown): unknown => {
    if (typeof given !== "object" || given === null) return given;
    if (Array.isArray(given)) return given.map(readTransition);
    const { guard, actions } = given as Config;
    return { ...given, guard: syncOnly(guard, `${subject} has an async guard`), actions: read(actions) };
  };
  const config = node.config as Config;
  return {
    ...config,
    entry: [mark("musterline.entering"), ...read(config.entry), mark("musterline.entered")],
    exit: [...read(config.exit), mark("musterline.left")],
    output: syncOnly(config.output, `${subject} has an async output`),
    on: config.on && mapValues(config.on, readTransition),
    ...Object.fromEntries(
      ["initial", "always", "onDone", "route"].map((key) => [key, readTransition(config[key])]),
    ),
    states: config.states && mapValues(node.states, (child) => markState(child, where)),
  };
}

/** XState looks for a state's initial child only as it enters that state. */
function checkInitial({ config, states }: AnyStateNode, subject: string): void {
  const initial: unknown = (config.initial as { target?: unknown } | undefined)?.target ?? config.initial;
  const names = Object.keys(states);
  if (typeof initial !== "string" || names.length === 0 || names.includes(initial)) return;
  throw new InputError(
    `${subject} has the \`initial\` ${quote(initial)}, which is none of its states; ${suggest(initial, names)}`,
  );
}

/** A host's own action may be async. What it gives to one of XState's may not. */
function readAction<Action>(action: Action, subject: string): Action {
  if (typeof action !== "function" || !("resolve" in action)) return action;
  const { type, delay } = action as { type?: string; delay?: unknown };
  if (delay !== undefined)
    throw new InputError(
      `${subject} sends an event with a \`delay\`, which a restore would lose; ${USE_A_DEADLINE}`,
    );
  if (type === "xstate.spawnChild")
    throw new InputError(
      `${subject} uses \`spawnChild\`, whose actor a restore would start again; ${USE_NO_CHILD}`,
    );
  return syncOnly(action, `${subject} gives ${type} an async function`);
}

/** Where XState's own guards and actions keep the functions that they were given. */
const HOLDS_CODE = new Set(["guards", "assignment", "event", "collect"]);

/** The same function, but a promise from it, or from one that it holds, throws. An async one is refused at once. */
function syncOnly<Code>(code: Code, problem: string): Code {
  if (typeof code !== "function") return code;
  if (code.constructor.name === "AsyncFunction") throw new InputError(`${problem}; ${NOT_ASYNC}`);
  const wrap = (inner: unknown): unknown => syncOnly(inner, problem);
  const held = mapValues(code, (part: unknown, name) => {
    if (!HOLDS_CODE.has(name)) return part;
    if (Array.isArray(part)) return part.map(wrap);
    return typeof part === "object" && part !== null ? mapValues(part, wrap) : wrap(part);
  });
  return Object.assign((...given: unknown[]) => syncResult(code(...given)), held);
}

/** XState drops what an action returns, so the rejection of an async one would end the process. */
const markingPromises = (scope: AnyActorScope): AnyActorScope => ({
  ...scope,
  actionExecutor({ exec, ...action }) {
    const marking: typeof exec = (info, params) => {
      const promise: unknown = exec?.(info, params);
      if (isPromise(promise)) scope.emit({ type: "musterline.promised", promise } satisfies Mark);
    };
    scope.actionExecutor({ ...action, exec: exec && marking });
  },
});
