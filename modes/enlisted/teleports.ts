import type { Field } from "../../field/field.ts";
import { cellSizeOf, isTaken, unitGrid } from "../../field/units/free-spots.ts";
import { NeighbourGrid } from "../../field/units/neighbour-grid.ts";
import { placeAt } from "../../field/units/positions.ts";
import { clamp, distance, dot, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import { arc, type ArcRange } from "./arcs.ts";

/** The share of an arc that may be out of sight before the search goes wherever the ground does. */
const WALLED_IN = 0.7;

/** Metres that one party's search must have spread before the next party's goes on from it. */
const SHARED_SEARCH = 12;

/** Metres between the points that are tried: close near the middle, where gaps in the ranks matter. */
const stepAt = (metres: number, radius: number): number => clamp(metres / 6, 0.25, 2 * radius + 0.05);

/** Points where a disc is on the ground and on a pose's side of any wall, the nearest first, in batches. */
function* spotsAround(
  { ground }: Field,
  pose: Pose,
  radius: number,
  range: ArcRange,
): Generator<Vec[], undefined> {
  const { at } = pose;
  const open = ground.isOpen ? Infinity : ground.clearance(at.x, at.y) - radius;
  const isInSight = ({ x, y }: Vec): boolean =>
    ground.clearance(x, y) >= radius && ground.isClear(at.x, at.y, x, y, radius);
  yield [at];
  for (let metres = stepAt(0, radius); ; metres += stepAt(metres, radius)) {
    const points = arc(pose, metres, stepAt(metres, radius), range);
    const inSight = metres < open ? points : points.filter(isInSight);
    yield inSight;
    if (metres > 4 * radius && inSight.length < (1 - WALLED_IN) * points.length) break;
  }
  for (const spot of ground.spotsAround(at, radius, 2 * radius + 0.05)) yield [spot];
}

/** Gives the next free spot for the unit in a row, or undefined once the ground has run out. */
export type Finder = (row: number) => Vec | undefined;

/** Teleports units, each at most once, onto spots of their own. It lasts only while nobody walks. */
export class Teleporter {
  /** Where everyone stood at first. Counting the whole field again after each teleport would be too slow. */
  private readonly before: NeighbourGrid;
  private readonly landed: NeighbourGrid;
  /** Each search for a party's spots, and the metres to which it has found the ground full. */
  private readonly searches: { pose: Pose; radius: number; reach: number; find: Finder }[] = [];

  constructor(private readonly field: Field) {
    const rows = field.records.length;
    this.before = unitGrid(field);
    this.landed = new NeighbourGrid().reset(Math.min(rows, 1000), rows, cellSizeOf(field));
  }

  /** Finds spots round a pose for units no wider than `radius`. Each search goes on from where the last ended. */
  finder(pose: Pose, radius: number, range: ArcRange): Finder {
    const { field } = this;
    const batches = spotsAround(field, pose, radius, range);
    let batch: Vec[] | undefined = [];
    let next = 0;
    return (row) => {
      const own = field.units.radius[row];
      for (; batch; batch = batches.next().value, next = 0) {
        while (next < batch.length) {
          const spot = batch[next++];
          if (!isTaken(field, this.landed, spot, own, row) && !isTaken(field, this.before, spot, own, row))
            return spot;
        }
      }
    };
  }

  /** Finds spots beside and behind a player. Among many parties, ground found full is not searched again. */
  besideAndBehind(player: Pose, radius: number): Finder {
    const earlier = this.searches.find(
      ({ pose, radius: widest, reach }) =>
        reach > Math.max(SHARED_SEARCH, 2 * distance(pose.at, player.at)) &&
        widest >= radius &&
        dot(pose.facing, player.facing) > 1 - 1e-9 &&
        toOffset(pose, player.at).y >= 0,
    );
    const search = earlier ?? {
      pose: player,
      radius,
      reach: 0,
      find: this.finder(player, radius, "besideAndBehind"),
    };
    if (!earlier) this.searches.push(search);
    return (row) => {
      const spot = search.find(row);
      if (spot) search.reach = distance(spot, search.pose.at);
      return spot;
    };
  }

  land(row: number, pose: Pose): void {
    placeAt(this.field, row, pose);
    this.landed.insert(row, pose.at.x, pose.at.y);
  }
}
