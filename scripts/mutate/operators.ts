import { concatMap, defer, identity, mergeMap, type Observable, type ObservableInput } from "rxjs";
import { addMutant, current } from "./mutants.ts";

type Operator = (...parameters: never[]) => unknown;
type Project = (value: unknown) => ObservableInput<unknown>;

/** What stands in for an operator without which a stream cannot run at all. */
const NEIGHBOURS = new Map<Operator, [change: string, neighbour: Operator]>([
  [defer, ["made once, not for each subscriber", (create: () => unknown) => create()]],
  [
    mergeMap,
    [
      "one inner stream at a time, and only the first of a list",
      (project: Project) =>
        concatMap((value) => {
          const inner = project(value);
          return Array.isArray(inner) ? inner.slice(0, 1) : inner;
        }),
    ],
  ],
]);

/** Gives one call of an operator its mutant. */
export function mutateOperator(file: string, site: string, operator: Operator): Operator {
  const [change, wrong] = NEIGHBOURS.get(operator) ?? ["deleted", () => identity];
  const isOn = addMutant(file, site, change);
  const choose = (parameters: never[]): unknown => {
    current.reached.add(site);
    return (isOn() ? wrong : operator)(...parameters);
  };
  if (operator === defer) return (...parameters) => choose(parameters);
  // An operator may be made as its module loads, so the choice waits until it is applied.
  return (...parameters) =>
    (source$: Observable<unknown>) =>
      (choose(parameters) as typeof identity)(source$);
}
