import { distance, length, toGround, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import { assignSlots } from "../../rules/assign-slots.ts";
import { extentOf, pack, unpack, type Offsets } from "../../rules/offsets.ts";
import type { Ground } from "../navigation/ground.ts";

/** What projection needs to know of a squad. */
export type Block = { layout: Offsets; spacing: number; radius: number };

/** Metres from a block's centre that hold all of its members. */
export function reachOf({ layout, radius }: Block): number {
  const { halfWidth, front, rear } = extentOf(layout);
  return length(halfWidth, Math.max(front, rear)) + radius;
}

/**
 * Lays slots on the ground: distinct, clear of walls, and on the centre's side of them. The first slots stay where
 * `settled` has them. `shortfall` counts slots for which there is no room; those lie on the centre.
 */
export function project(
  ground: Ground,
  pose: Pose,
  block: Block,
  settled: Offsets = new Float64Array(0),
): { offsets: Offsets; shortfall: number } {
  const isInTheOpen = ground.clearance(pose.at.x, pose.at.y) >= reachOf(block);
  if (isInTheOpen && settled.length === 0) return { offsets: block.layout, shortfall: 0 };
  const offsets = block.layout.slice();
  offsets.set(settled);
  if (isInTheOpen) return { offsets, shortfall: 0 };

  const points = unpack(offsets).map((offset) => toGround(pose, offset));
  const { good, bad } = splitByReach(ground, pose.at, points, settled.length / 2, block);
  if (bad.length === 0) return { offsets, shortfall: 0 };

  const spots = spareSpots(ground, pose.at, good, bad.length, block);
  const chosen = assignSlots(
    bad.map((slot) => points[slot]),
    spots,
  );
  bad.forEach((slot, index) =>
    offsets.set(pack([toOffset(pose, spots[chosen[index]] ?? pose.at)]), 2 * slot),
  );
  return { offsets, shortfall: Math.max(0, bad.length - spots.length) };
}

/** A slot is good if the centre sees it, or if a short way leads to it from slot to slot, as round a rock. */
function splitByReach(
  ground: Ground,
  centre: Vec,
  points: Vec[],
  settled: number,
  { radius, spacing }: Block,
): { good: Vec[]; bad: number[] } {
  const sees = (a: Vec, b: Vec): boolean => ground.isClear(a.x, a.y, b.x, b.y, radius - 0.05);
  const reached: { at: Vec; way: number }[] = [];
  const bad: number[] = [];
  let hidden: number[] = [];
  points.forEach((at, slot) => {
    if (slot >= settled && ground.clearance(at.x, at.y) < radius - 1e-6) bad.push(slot);
    else if (slot < settled || sees(centre, at)) reached.push({ at, way: distance(centre, at) });
    else hidden.push(slot);
  });
  for (const from of reached) {
    hidden = hidden.filter((slot) => {
      const at = points[slot];
      const hop = distance(from.at, at);
      const isNear = hop <= 2.3 * spacing && from.way + hop <= 1.2 * distance(centre, at) + 3;
      if (!isNear || !sees(from.at, at)) return true;
      reached.push({ at, way: from.way + hop });
      return false;
    });
  }
  return { good: reached.map(({ at }) => at), bad: [...bad, ...hidden] };
}

/** Spots flooded from the centre that keep their distance from good slots. They close up before they go out of sight. */
function spareSpots(
  ground: Ground,
  centre: Vec,
  good: Vec[],
  needed: number,
  { radius, spacing }: Block,
): Vec[] {
  const flood = (gap: number): { spots: Vec[]; hidden: number } => {
    const spots: Vec[] = [];
    let hidden = 0;
    // A few to spare let each slot stay near its own part of the shape.
    let spare = Math.min(needed, 20);
    for (const spot of ground.spotsAround(centre, radius, gap)) {
      if (good.some((slot) => distance(slot, spot) < gap)) continue;
      const isInSight = ground.isClear(centre.x, centre.y, spot.x, spot.y, 0.05);
      if (spots.length >= needed && spare-- === 0) break;
      if (spots.length < needed && !isInSight) hidden++;
      if (spots.length < needed || isInSight) spots.push(spot);
    }
    return { spots, hidden };
  };
  const tight = 2 * radius + 0.05;
  const loose = flood(Math.max(tight, 0.8 * Math.min(spacing, 2)));
  return loose.spots.length >= needed && loose.hidden <= needed / 4 ? loose.spots : flood(tight).spots;
}
