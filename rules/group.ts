import { add, direction, mean, subtract, toGround, toOffset, type Pose, type Vec } from "../model/vec.ts";

/**
 * Where each of several squads ends so that they keep their places round `to`. Given a facing, they wheel as one.
 * Given none, all face the way that the group went.
 */
export function keepPlaces(squads: readonly Pose[], to: Vec, facing: Vec | undefined): Pose[] {
  const centre = mean(squads.map((squad) => squad.at));
  if (!facing) {
    return squads.map((squad) => ({
      at: add(to, subtract(squad.at, centre)),
      facing: direction(centre, to, squad.facing),
    }));
  }
  const group = {
    at: centre,
    facing: direction({ x: 0, y: 0 }, mean(squads.map((squad) => squad.facing)), facing),
  };
  return squads.map((squad) => ({ at: toGround({ at: to, facing }, toOffset(group, squad.at)), facing }));
}
