import { distance, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { FAR, type Ground } from "../navigation/ground.ts";
import type { Anchor } from "./anchor.ts";
import { reachOf } from "./projection.ts";

/** Metres that a squad leaves between itself and a gap that it cannot pass, and the way up to that gap. */
const ROOM = 2.5;

/** The most places tried, along each side of the ground that is searched for gaps, and for a place to stand. */
const PROBES = 80;
const TRIES = 600;

const WAYS: Vec[] = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: Math.SQRT1_2, y: Math.SQRT1_2 },
  { x: -Math.SQRT1_2, y: Math.SQRT1_2 },
];

/** Where a squad that can get no further than `end` should stand instead, if it would stop up a gap that others can use. */
export function clearOfGaps({ ground, troops }: Field, anchor: Anchor, end: Vec): Vec | undefined {
  const smallest = Math.min(...[...troops.values()].map(({ onFoot }) => onFoot.radius));
  if (smallest >= anchor.radius) return undefined;
  const within = reachOf(anchor) + ROOM;
  const gaps = gapsAround(ground, end, within, smallest, anchor.radius);
  if (gaps.length === 0) return undefined;
  let tries = 0;
  let secondBest: Vec | undefined;
  for (const spot of ground.spotsAround(end, anchor.radius, Math.max(1, within / 6))) {
    if (++tries > TRIES) break;
    if (gaps.some(({ at }) => distance(at, spot) < within)) continue;
    // Slots that would lie in a wall spread along it, toward the gap.
    const keepsShape = ground.clearance(spot.x, spot.y) >= Math.min(reachOf(anchor), FAR);
    if (keepsShape && gaps.every((gap) => Math.abs(toOffset(gap, spot).x) >= within)) return spot;
    secondBest ??= spot;
  }
  return secondBest;
}

/** Places near a point that a body of one radius can pass and one of another cannot, each facing the way through. */
function gapsAround(ground: Ground, centre: Vec, within: number, passes: number, cannot: number): Pose[] {
  const stride = Math.max(0.25, (2 * within) / PROBES);
  const reach = (at: Vec, way: Vec, sign: number): number =>
    ground.reach(at.x, at.y, sign * way.x, sign * way.y, 2 * cannot);
  const gaps: Pose[] = [];
  for (let y = centre.y - within; y <= centre.y + within; y += stride) {
    for (let x = centre.x - within; x <= centre.x + within; x += stride) {
      const at = { x, y };
      const clearance = ground.clearance(x, y);
      if (clearance === 0 || clearance >= cannot || distance(at, centre) > within) continue;
      const facing = WAYS.find((way) => {
        const across = { x: way.y, y: -way.x };
        const width = reach(at, across, 1) + reach(at, across, -1);
        const isOpen = (sign: number): boolean => reach(at, way, sign) >= 2 * cannot;
        return width >= 2 * passes && width < 2 * cannot && isOpen(1) && isOpen(-1);
      });
      if (facing) gaps.push({ at, facing });
    }
  }
  return gaps;
}
