import Flatbush from "flatbush";
import { length } from "../../model/vec.ts";
import type { FeedArrays } from "./source.ts";

/** Says whether a row is within `metres` of any watcher. */
export type RangeTest = (row: number, metres: number) => boolean;

/**
 * Indexes the watchers' rows. Neighbouring rows mostly stand together, so the answer to the last search settles most
 * of those that follow: either that watcher is in range of them too, or no watcher can be.
 */
export function rangeTestOf({ x, y }: FeedArrays, watchers: readonly number[]): RangeTest {
  if (watchers.length === 0) return () => false;
  const tree = new Flatbush(watchers.length);
  for (const row of watchers) tree.add(x[row], y[row]);
  tree.finish();
  const gap = (one: number, other: number): number => length(x[one] - x[other], y[one] - y[other]);
  let nearest = watchers[0];
  let searched = nearest;
  let clearance = 0;
  return (row, metres) => {
    if (gap(row, nearest) <= metres) return true;
    if (clearance - gap(row, searched) > metres) return false;
    nearest = watchers[tree.neighbors(x[row], y[row], 1)[0]];
    searched = row;
    clearance = gap(row, nearest);
    return clearance <= metres;
  };
}
