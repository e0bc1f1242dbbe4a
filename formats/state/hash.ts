import { digest } from "./digest.ts";

/** What each group of eight digits in a battle's hash covers, so that two hashes tell where battles differ. */
const GROUPS = {
  units: "the units",
  field: "the slots, paths and obstacles",
  actors: "the statecharts",
  rest: "the mode, combat, behaviours and the rest",
};

type Group = keyof typeof GROUPS;

export const writeHash = (state: Record<Group, unknown>): string =>
  (Object.keys(GROUPS) as Group[])
    .map((group) => (digest(state[group]) >>> 0).toString(16).padStart(8, "0"))
    .join("");

/** The parts of the state in which battles with these hashes differ. */
export const differingGroups = (a: string, b: string): string[] =>
  Object.values(GROUPS).filter(
    (_, group) => a.slice(8 * group, 8 * group + 8) !== b.slice(8 * group, 8 * group + 8),
  );
