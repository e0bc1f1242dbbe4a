import type { Vec } from "../../model/vec.ts";
import type { FoundPath, Ground } from "./ground.ts";

/** Searches at once, for a path or as much of one as there is. Undefined if `steps` were too few to tell. */
export function findPathNow(
  ground: Ground,
  from: Vec,
  to: Vec,
  radius: number,
  steps = Infinity,
): FoundPath | undefined {
  const search = ground.search(from, to, radius);
  search.advance(steps);
  const { found } = search;
  search.release();
  return found;
}
