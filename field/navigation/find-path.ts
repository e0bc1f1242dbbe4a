import type { Vec } from "../../model/vec.ts";
import type { FoundPath, Ground, Search } from "./ground.ts";

/** Searches at once, and takes what it uses from a budget. Undefined if the steps were too few. */
export function findPathNow(
  ground: Ground,
  from: Vec,
  to: Vec,
  radius: number,
  budget: number | { steps: number } = Infinity,
  halfWidth?: number,
): FoundPath | undefined {
  const shared = typeof budget === "number" ? { steps: budget } : budget;
  return finishSearch(ground.search(from, to, radius, halfWidth), shared);
}

/** The same for a search that has been begun. */
export function finishSearch(search: Search, budget: { steps: number }): FoundPath | undefined {
  budget.steps -= search.advance(budget.steps);
  const { found } = search;
  search.release();
  return found;
}
