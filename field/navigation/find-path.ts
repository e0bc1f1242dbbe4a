import type { Vec } from "../../model/vec.ts";
import type { FoundPath, Ground } from "./ground.ts";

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
  const search = ground.search(from, to, radius, halfWidth);
  shared.steps -= search.advance(shared.steps);
  const { found } = search;
  search.release();
  return found;
}
