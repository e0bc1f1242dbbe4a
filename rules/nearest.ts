import { distance, type Vec } from "../model/vec.ts";

/** Walks that are measured for one choice. Those that cannot be made do not count: they cost next to nothing to rule out. */
const MOST_MEASURED = 6;

/**
 * The thing with the least `metresTo`, unless all have Infinity. That must be no less than the straight line from `at`,
 * by which the things are sorted, so that few have to be measured.
 */
export function nearestBy<Thing extends Vec>(
  things: readonly Thing[],
  at: Vec,
  metresTo: (thing: Thing) => number,
): { thing: Thing; metres: number } | undefined {
  let best: { thing: Thing; metres: number } | undefined;
  let measured = 0;
  for (const thing of things) {
    const least = best?.metres ?? Infinity;
    if (distance(thing, at) >= least || measured === MOST_MEASURED) break;
    const metres = metresTo(thing);
    if (metres < Infinity) measured++;
    if (metres < least) best = { thing, metres };
  }
  return best;
}
