import type { Field } from "../../field/field.ts";
import { findPathNow } from "../../field/navigation/find-path.ts";
import type { Ground } from "../../field/navigation/ground.ts";
import type { BySide } from "../../model/captain.ts";
import type { Box, Terrain } from "../../model/terrain.ts";
import { advance, distance, mean, toGround, type Pose, type Vec } from "../../model/vec.ts";
import { sideBySide } from "../../rules/footprint.ts";
import type { Extent } from "../../rules/offsets.ts";

/** Metres between the two sides' fronts, unless the settings say where they stand. */
const FRONT_GAP = 60;

/** Metres between squads as they spawn. */
const SQUAD_GAP = 3;

/** Points tried along each side of a map, in looking for its roomiest part. */
const SAMPLES = 24;

const nearestReachable = (ground: Ground, from: Vec, to: Vec, radius: number): Vec =>
  findPathNow(ground, from, to, radius)?.points.at(-1) ?? from;

/** The point with the most ground round it, and of those the nearest to the middle. */
function mostOpenPoint(ground: Ground, { min, max }: Box): Vec {
  const middle = mean([min, max]);
  const at = (column: number, row: number): Vec => ({
    x: min.x + ((max.x - min.x) * column) / SAMPLES,
    y: min.y + ((max.y - min.y) * row) / SAMPLES,
  });
  let best = middle;
  let most = -Infinity;
  for (let row = 1; row < SAMPLES; row++) {
    for (let column = 1; column < SAMPLES; column++) {
      const here = at(column, row);
      if (!ground.isWalkable(here.x, here.y)) continue;
      let open = 0;
      for (let dx = -48; dx <= 48; dx += 8)
        for (let dy = -48; dy <= 48; dy += 8) open += Number(ground.isWalkable(here.x + dx, here.y + dy));
      const worth = open - (SAMPLES * distance(here, middle)) / distance(min, max);
      if (worth > most) [best, most] = [here, worth];
    }
  }
  return best;
}

/** The middle of each side's front, on the ground, and the way it faces. */
export function startPositions({ ground, settings }: Field, terrain: Terrain | undefined): BySide<Pose> {
  const radius = settings.figures.footRadius;
  const onGround = (at: Vec): Vec => ground.nearestSpot(at, radius) ?? at;
  const { grounds } = settings.captain;
  if (grounds) {
    const { attacker, defender } = grounds;
    return {
      attacker: { ...attacker, at: onGround(attacker.at) },
      defender: { ...defender, at: onGround(defender.at) },
    };
  }
  const centre = onGround(terrain?.bounds ? mostOpenPoint(ground, terrain.bounds) : { x: 0, y: 0 });
  const back = (facing: Vec): Pose => ({
    at: nearestReachable(ground, centre, advance(centre, facing, -FRONT_GAP / 2), radius),
    facing,
  });
  return { attacker: back({ x: 0, y: 1 }), defender: back({ x: 0, y: -1 }) };
}

/** Where a side spawns, and where its enemy does. */
export type Fronts = { front: Pose; enemyFront: Pose };

/**
 * Centres for `count` squads no larger than `extent`, beside and behind a front, on ground that is joined to it.
 * Places that the enemy has room for too come first, so that like armies stand alike on uneven ground.
 */
export function squadPositions(
  ground: Ground,
  { front, enemyFront }: Fronts,
  count: number,
  extent: Extent,
  radius: number,
): Vec[] {
  const halfDepth = Math.max(extent.front, extent.rear) + radius;
  const [across, along] = [2 * (extent.halfWidth + radius) + SQUAD_GAP, 2 * halfDepth + SQUAD_GAP];
  const fits = (by: Pose, offset: Vec): boolean => {
    const [left, right] = [-1, 1].map((hand) =>
      toGround(by, { ...offset, x: offset.x + hand * extent.halfWidth }),
    );
    const hasRoom = [left, right].every(({ x, y }) => ground.clearance(x, y) >= Math.min(halfDepth, 8));
    const at = toGround(by, offset);
    return (
      hasRoom &&
      ground.isClear(left.x, left.y, right.x, right.y, Math.min(halfDepth, 8)) &&
      distance(nearestReachable(ground, by.at, at, radius), at) < 0.1
    );
  };
  const places: Vec[] = [];
  const oneSided: Vec[] = [];
  const tryCell = (cell: Vec): void => {
    const offset = { x: cell.x * across, y: cell.y * along };
    if (fits(front, offset)) (fits(enemyFront, offset) ? places : oneSided).push(toGround(front, offset));
  };
  tryCell({ x: 0, y: 0 });
  let tries = 20 * count + 200;
  for (const cell of sideBySide()) {
    if (places.length >= count || oneSided.length >= 2 * count || tries-- === 0) break;
    tryCell(cell);
  }
  places.push(...oneSided);
  if (places.length >= count) return places.slice(0, count);
  // Cramped ground: squads stand wherever they can, and their slots are fitted round the walls.
  const spots = [...places];
  for (const at of ground.spotsAround(front.at, radius, along)) {
    if (spots.length >= count) break;
    if (places.every((place) => distance(place, at) >= across)) spots.push(at);
  }
  return Array.from({ length: count }, (_, index) => spots[index % spots.length] ?? front.at);
}
