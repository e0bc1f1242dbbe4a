import { add, direction, mean, subtract, toGround, toOffset, type Pose, type Vec } from "../model/vec.ts";

/** Where each of several squads goes so that they keep their places round `to`. Given a facing, they wheel as one. */
export function keepPlaces(squads: readonly Pose[], to: Vec, facing: Vec | undefined): Vec[] {
  const centre = mean(squads.map((squad) => squad.at));
  if (!facing) return squads.map((squad) => add(to, subtract(squad.at, centre)));
  const group = {
    at: centre,
    facing: direction({ x: 0, y: 0 }, mean(squads.map((squad) => squad.facing)), facing),
  };
  return squads.map((squad) => toGround({ at: to, facing }, toOffset(group, squad.at)));
}
