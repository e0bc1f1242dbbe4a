import type { World } from "../../actors/world.ts";
import { centreOf, facingOf } from "../../field/movement/anchor.ts";
import type { FoundPath, Ground } from "../../field/navigation/ground.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Box } from "../../model/terrain.ts";
import { advance, clamp, dot, mean, type Pose, type Vec } from "../../model/vec.ts";
import { behindFront, commonFacing } from "./targets.ts";
import { armySquads } from "./army.ts";

/** Metres behind an army's rearmost squad: where a party spawns, and what stands for the edge of an endless plain. */
const FAR_BEHIND = 80;
const EDGE_OF_PLAIN = 150;

/** Search steps spent on making sure that there is a way from the army. */
const PATIENCE = 200_000;

const EVERYWHERE: Box = {
  min: { x: -LIMITS.coordinate, y: -LIMITS.coordinate },
  max: { x: LIMITS.coordinate, y: LIMITS.coordinate },
};

/** A path, or as much of one as there is. Undefined if `steps` were too few to tell. */
export function pathWithin(
  ground: Ground,
  from: Vec,
  to: Vec,
  radius: number,
  steps: number,
): FoundPath | undefined {
  const search = ground.search(from, to, radius);
  search.advance(steps);
  const { found } = search;
  search.release();
  return found;
}

/** The middle of an army's rearmost squads, and the way it faces. With no army, the middle of the map. */
export function rearOf(world: World, side: string): Pose {
  const squads = armySquads(world, side);
  const { min, max } = world.field.ground.bounds ?? EVERYWHERE;
  if (squads.length === 0) return { at: mean([min, max]), facing: { x: 0, y: 1 } };
  const facing = commonFacing(squads.map(facingOf));
  const centres = squads.map(centreOf);
  const rearmost = centres.reduce((last, at) => (dot(at, facing) < dot(last, facing) ? at : last));
  return { at: behindFront({ centre: mean(centres), foremost: rearmost, facing }, 0), facing };
}

/** Ground behind an army from which it can be reached: far behind it, or at the map's edge. */
export function groundBehind(world: World, side: string, where: "far" | "edge"): Pose {
  const { ground } = world.field;
  const { mountRadius } = world.settings.figures;
  const { at: rear, facing } = rearOf(world, side);
  const { min, max } = ground.bounds ?? EVERYWHERE;
  const toEdge = Math.min(
    facing.x === 0 ? Infinity : (rear.x - (facing.x > 0 ? min.x : max.x)) / facing.x,
    facing.y === 0 ? Infinity : (rear.y - (facing.y > 0 ? min.y : max.y)) / facing.y,
  );
  const most = where === "far" ? FAR_BEHIND : ground.bounds ? Infinity : EDGE_OF_PLAIN;
  const wanted = advance(rear, facing, -clamp(toEdge, 0, most));
  const goal = ground.nearestSpot(wanted, mountRadius) ?? wanted;
  const path = ground.isOpen ? undefined : pathWithin(ground, rear, goal, mountRadius, PATIENCE);
  return { at: path?.points.at(-1) ?? goal, facing };
}
