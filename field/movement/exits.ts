import { cornersOf, isWithin, nearestOnSide, sidesOf } from "../../model/outline.ts";
import type { Outline } from "../../model/terrain.ts";
import { advance, direction, distance, type Vec } from "../../model/vec.ts";
import type { Ground } from "../navigation/ground.ts";
import { COVER_ERROR } from "../navigation/polygon.ts";

/** Metres between the spots that are tried where no way out is straight, and how many are. */
const SPOT_GAP = 0.5;
const MOST_SPOTS = 20_000;

/** Metres within which those who are in sight of each other leave by the same way. */
const SAME_WAY = 10;

/** Whether an obstacle would cover a point. */
export const isUnder = (outline: Outline, at: Vec): boolean =>
  isWithin(outline, at, outline.points ? COVER_ERROR : 0);

/**
 * Finds, on the ground as it is before an obstacle is added, the nearest place beside it that each disc under it could
 * walk to. It gives the point itself where there is none.
 */
export function exitFinder(ground: Ground, outline: Outline): (at: Vec, radius: number) => Vec {
  const sides = sidesOf(cornersOf(outline));
  const flooded: { at: Vec; radius: number; exit: Vec | undefined }[] = [];
  return (at, radius) => {
    const margin = radius + (outline.points ? 2 * COVER_ERROR : 0);
    const isBeside = (spot: Vec): boolean => !isWithin(outline, spot, margin - 1e-6);
    const sees = ({ x, y }: Vec): boolean => ground.isClear(at.x, at.y, x, y, radius);
    const straight = sides
      .flatMap(([a, b]) => {
        const along = direction(a, b, a);
        return [margin, -margin].map((out) =>
          advance(nearestOnSide(a, b, at), { x: along.y, y: -along.x }, out),
        );
      })
      .sort((a, b) => distance(a, at) - distance(b, at))
      .find((spot) => ground.clearance(spot.x, spot.y) >= radius && isBeside(spot) && sees(spot));
    if (straight) return straight;
    const known = flooded.find(
      (old) => old.radius === radius && distance(old.at, at) < SAME_WAY && sees(old.at),
    );
    if (known) return known.exit ?? at;
    let exit: Vec | undefined;
    let tries = 0;
    for (const spot of ground.spotsAround(at, radius, SPOT_GAP)) {
      if (isBeside(spot)) exit = spot;
      if (exit || ++tries === MOST_SPOTS) break;
    }
    flooded.push({ at, radius, exit });
    return exit ?? at;
  };
}
