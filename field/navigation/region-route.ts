import FlatQueue from "flatqueue";
import { distance, type Vec } from "../../model/vec.ts";
import type { Region, Regions } from "./regions.ts";
import type { Work } from "./stepped-search.ts";

/** As in the search over squares, a little slack stops A* from filling open ground with near ties. */
const HEURISTIC_WEIGHT = 1.04;

/** Search steps that one region's visit is worth, and visits between two pauses. */
export const STEPS_PER_REGION = 4;
const BATCH = 8;

type Visit = { region: Region; cost: number; from: Visit | undefined; isDone: boolean };

/**
 * A* over regions, which is some hundred times less work than over squares. `leastSlowness` is undefined to go by
 * distance alone. After `visits`, the route ends at the region that has come nearest.
 */
export function* routeOverRegions(
  regions: Regions,
  start: Region,
  goal: Region,
  leastSlowness?: number,
  visits = Infinity,
): Work<Region[]> {
  const estimate = ({ x, y }: Vec): number => {
    const across = Math.abs(x - goal.x);
    const down = Math.abs(y - goal.y);
    return (
      HEURISTIC_WEIGHT * (leastSlowness ?? 1) * (across + down + (Math.SQRT2 - 2) * Math.min(across, down))
    );
  };
  let nearest: Visit = { region: start, cost: 0, from: undefined, isDone: false };
  const seen = new Map([[start, nearest]]);
  const queue = new FlatQueue<Visit>();
  for (let visit: Visit | undefined = nearest, count = 0; visit && count < visits; visit = queue.pop()) {
    if (visit.isDone) continue;
    visit.isDone = true;
    const { region } = visit;
    if (estimate(region) < estimate(nearest.region)) nearest = visit;
    if (region === goal) break;
    for (const next of regions.neighboursOf(region)) {
      const known = seen.get(next);
      if (known?.isDone) continue;
      const slowness =
        leastSlowness === undefined ? 1 : (slownessOf(region, next) + slownessOf(next, region)) / 2;
      const cost: number = visit.cost + distance(region, next) * slowness;
      if (known && known.cost <= cost) continue;
      if (known) known.isDone = true;
      const offered: Visit = { region: next, cost, from: visit, isDone: false };
      seen.set(next, offered);
      queue.push(offered, cost + estimate(next));
    }
    if (++count % BATCH === 0) yield BATCH * STEPS_PER_REGION;
  }
  const route: Region[] = [];
  for (let visit: Visit | undefined = nearest; visit; visit = visit.from) route.push(visit.region);
  return route.reverse();
}

function slownessOf({ patch }: Region, { patch: toward }: Region): number {
  const { across, down } = patch.slowness ?? { across: 1, down: 1 };
  return patch.row === toward.row ? across : patch.column === toward.column ? down : (across + down) / 2;
}
