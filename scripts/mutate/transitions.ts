import { and, type AnyStateMachine, type AnyStateNode, type AnyTransitionDefinition } from "xstate";
import { addMutant, current } from "./mutants.ts";

/** Steps after which a loop of `always` transitions throws, which is quicker than a time limit. */
const MOST_STEPS = 1000;

const statesOf = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values(node.states).flatMap(statesOf),
];

/** Gives each transition of a chart, and of its copies, its mutants. */
export function mutateChart(machine: AnyStateMachine): AnyStateMachine {
  const provide = machine.provide.bind(machine);
  machine.provide = (implementations) => mutateChart(provide(implementations));
  machine.options = { ...machine.options, maxIterations: MOST_STEPS };
  for (const node of statesOf(machine.root)) {
    for (const [event, candidates] of [...node.transitions, ["always", node.always ?? []] as const]) {
      candidates.forEach((transition, index) => {
        const place = [machine.id, ...node.path].join(".");
        mutateTransition(transition, `${place} ${event}${candidates.length > 1 ? `[${index}]` : ""}`);
      });
    }
  }
  return machine;
}

function mutateTransition(transition: AnyTransitionDefinition, site: string): void {
  const { guard, target, source } = transition;
  const isDeleted = addMutant(source.machine.id, site, "deleted");
  const isTaken = (): boolean => {
    current.reached.add(site);
    return !isDeleted();
  };
  transition.guard = (guard ? and([guard as never, isTaken]) : isTaken) as typeof guard;
  if (!target) return;
  const retargets = wrongTargets(target[0], source).map((wrong) => ({
    wrong,
    isOn: addMutant(source.machine.id, site, "retargeted", `to ${wrong.key} for ${target[0].key}`),
  }));
  Object.defineProperty(transition, "target", {
    get: () => [retargets.find(({ isOn }) => isOn())?.wrong ?? target[0], ...target.slice(1)],
  });
}

/**
 * The state most easily mistaken for a target: the first that shares a tag with it, or else the next in the chart.
 * Going nowhere, or ending a chart that should go on, is too plain a fault, and so is the last choice.
 *
 * Where every sibling has an `always` back to the target, the nearest may undo the mistake at once, which is no
 * change at all. Then each of them is a form of the mutant.
 */
function wrongTargets(target: AnyStateNode, source: AnyStateNode): AnyStateNode[] {
  const all: AnyStateNode[] = Object.values(target.parent?.states ?? {});
  const index = all.indexOf(target);
  const others = [...all.slice(index + 1), ...all.slice(0, index)];
  const plausible = others.filter(
    (other) => !statesOf(other).includes(source) && (other.type === "final") === (target.type === "final"),
  );
  const leadsBack = (state: AnyStateNode): boolean =>
    [state.config.always ?? []]
      .flat()
      .some((always) => typeof always === "object" && always.target === target.key);
  if (plausible.length > 0 && plausible.every(leadsBack)) return plausible;
  const alike = all.find(
    (other) => plausible.includes(other) && other.tags.some((tag) => target.tags.includes(tag)),
  );
  const sibling = alike ?? plausible[0] ?? others.find((other) => other.type !== "final") ?? others[0];
  if (!sibling) throw new Error(`The state ${target.id} has no sibling to be mistaken for`);
  return [sibling];
}
