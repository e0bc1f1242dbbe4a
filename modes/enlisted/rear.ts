import { centreOf, facingOf } from "../../field/movement/anchor.ts";
import { findPathNow } from "../../field/navigation/find-path.ts";
import { LIMITS } from "../../model/limits.ts";
import { minBy } from "../../model/min-by.ts";
import type { Box } from "../../model/terrain.ts";
import { advance, clamp, dot, mean, type Pose } from "../../model/vec.ts";
import { armySquads, type ArmyDeps } from "./army.ts";
import { behindFront, commonFacing } from "./targets.ts";

/** Metres behind an army's rearmost squad: where a party spawns, and what stands for the edge of an endless plain. */
const FAR_BEHIND = 80;
const EDGE_OF_PLAIN = 150;

/** Search steps spent on making sure that there is a way from the army. */
const MOST_SEARCH_STEPS = 200_000;

const EVERYWHERE: Box = {
  min: { x: -LIMITS.coordinate, y: -LIMITS.coordinate },
  max: { x: LIMITS.coordinate, y: LIMITS.coordinate },
};

/** The middle of an army's rearmost squads, and the way it faces. With no army, the middle of the map. */
export function rearOf(deps: ArmyDeps, side: string): Pose {
  const squads = armySquads(deps, side);
  const { min, max } = deps.field.ground.bounds ?? EVERYWHERE;
  if (squads.length === 0) return { at: mean([min, max]), facing: { x: 0, y: 1 } };
  const facing = commonFacing(squads.map(facingOf));
  const centres = squads.map(centreOf);
  const rearmost = minBy(centres, (at) => dot(at, facing));
  return { at: behindFront({ centre: mean(centres), foremost: rearmost, facing }, 0), facing };
}

/** Ground behind an army from which it can be reached: far behind it, or at the map's edge. */
export function groundBehind(deps: ArmyDeps, side: string, where: "far" | "edge"): Pose {
  const { ground } = deps.field;
  const { mountRadius } = deps.field.settings.figures;
  const { at: rear, facing } = rearOf(deps, side);
  const { min, max } = ground.bounds ?? EVERYWHERE;
  const toEdge = Math.min(
    facing.x === 0 ? Infinity : (rear.x - (facing.x > 0 ? min.x : max.x)) / facing.x,
    facing.y === 0 ? Infinity : (rear.y - (facing.y > 0 ? min.y : max.y)) / facing.y,
  );
  const most = where === "far" ? FAR_BEHIND : ground.bounds ? Infinity : EDGE_OF_PLAIN;
  const wanted = advance(rear, facing, -clamp(toEdge, 0, most));
  const goal = ground.nearestSpot(wanted, mountRadius) ?? wanted;
  const path = ground.isOpen ? undefined : findPathNow(ground, rear, goal, mountRadius, MOST_SEARCH_STEPS);
  return { at: path?.points.at(-1) ?? goal, facing };
}
