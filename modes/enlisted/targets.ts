import type { EnlistedSettings, PlacementTarget } from "../../model/enlisted.ts";
import { advance, direction, dot, mean, type Pose, type Vec } from "../../model/vec.ts";

/** Who is in one of a side's formations. */
export type Strength = { count: number; hasLord: boolean };

/** The formation that a player is placed by, as an index, and why. */
export type TargetChoice = { target: PlacementTarget; formation: number; reason: string };

/** The first target that exists. `strengths` is by formation, and counts nobody in the player's party. */
export function chooseTarget(strengths: readonly Strength[], own: number): TargetChoice | undefined {
  const counts = strengths.map(({ count }) => count);
  if (counts[own] > 0)
    return { target: "formation", formation: own, reason: `their own formation holds ${counts[own]}` };
  const most = Math.max(...counts);
  if (most === 0) return undefined;
  const largest = counts.indexOf(most);
  if (most >= 2) {
    const reason = `their own formation is empty, and the largest holds ${most}`;
    return { target: "largestFormation", formation: largest, reason };
  }
  const lords = strengths.findIndex(({ hasLord }) => hasLord);
  return lords >= 0
    ? { target: "lord", formation: lords, reason: "no formation holds two, and the lord is in this one" }
    : { target: "ally", formation: largest, reason: "no formation holds two, and there is no lord" };
}

/** The way that most of a body of troops faces; a longer facing weighs more. If they cancel out, it is the first. */
export function commonFacing(facings: readonly Vec[]): Vec {
  const origin = { x: 0, y: 0 };
  return direction(origin, mean(facings), direction(origin, facings[0], facings[0]));
}

/** How a body of troops stands. */
export type TroopExtents = { centre: Vec; foremost: Vec; facing: Vec };

/** The point `metres` behind a body's front, level with its centre. */
export const behindFront = ({ centre, foremost, facing }: TroopExtents, metres: number): Vec =>
  advance(centre, facing, dot(foremost, facing) - dot(centre, facing) - metres);

/** Where a player belongs in a formation of one or more, before walls and other units are thought of. */
export const chooseSpot = (settings: EnlistedSettings, troops: TroopExtents): Pose => ({
  at: settings.kind === "siege" ? troops.centre : behindFront(troops, settings.behindFront),
  facing: troops.facing,
});
