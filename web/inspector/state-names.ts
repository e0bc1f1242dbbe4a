import type { StateValue } from "xstate";

/** An innermost active state. `region` is the parallel region that it is in, and `path` leads there from it. */
export type Leaf = { region: string; path: string[]; name: string };

export function leavesOf(value: StateValue | undefined, region = "", path: string[] = []): Leaf[] {
  if (typeof value === "string") return [{ region, path: [...path, value], name: value }];
  const inner = Object.entries(value ?? {});
  if (inner.length === 0) return [{ region, path, name: path.at(-1) ?? region }];
  return inner.flatMap(([key, child]) =>
    inner.length > 1 ? leavesOf(child, key) : leavesOf(child, region, [...path, key]),
  );
}

/** What a transition changed, such as `holding → underWay.moving`. */
export function describeChange(from: StateValue, to: StateValue): string {
  const keyOf = ({ region, path }: Leaf): string => JSON.stringify([region, path]);
  const only = (these: StateValue, those: StateValue): string =>
    leavesOf(these)
      .filter((leaf) => !leavesOf(those).some((other) => keyOf(other) === keyOf(leaf)))
      .map((leaf) => leaf.path.join(".") || leaf.name)
      .join(", ");
  return `${only(from, to)} → ${only(to, from)}`;
}
