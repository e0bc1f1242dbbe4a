import { HAND } from "../../model/axes.ts";
import { minBy } from "../../model/min-by.ts";
import { gapTo } from "../../rules/footprint.ts";
import { extentOf } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { poseOf } from "./anchor.ts";
import { standingOn } from "./bystanders.ts";
import type { Comer } from "./queues.ts";
import { BERTH, countWithin, sweepOf } from "./sweeps.ts";

/** Metres ahead, beside its own width, in which a squad that comes out of a narrows looks for those who wait. */
const LOOK = 10;

/** The shifts that it chooses from, in its own half-widths to the right. */
const CHOICES = [1, 0, 2, -1, 0.5, -0.5, 1.5, -2, -1.5];

/**
 * Metres across its corridor that a squad keeps for those who come the other way. It waits on its right, and comes out
 * where they, and those who stand nearby, leave it most room.
 */
export function shiftFor(field: Field, own: Comer): number {
  const { anchor, march, front, narrows } = own;
  const opposing = own.rivals.flatMap(({ other, isOpposing }) =>
    isOpposing && other.rear < other.narrows.to ? other : [],
  );
  narrows.isContested = opposing.some((other) => other.narrows.mouth - other.rear > own.rear - narrows.to);
  if (!narrows.isContested) return 0;
  const unit = HAND[field.settings.axes] * (extentOf(anchor.layout).halfWidth + anchor.radius + BERTH);
  if (front < narrows.mouth) return narrows.hasRight ? 0 : unit;

  const { halfWidth } = anchor.extent;
  const stride = 2 * anchor.radius + BERTH;
  const bodies = opposing.flatMap((other) => sweepOf(other, other.rear, other.front, stride));
  const to = Math.min(front + LOOK + 2 * halfWidth, march.end + anchor.extent.front);
  // The first of equals is taken, so it keeps to its choice until another is better.
  const shifts = [march.wantedShift, ...CHOICES.map((share) => share * unit)];
  const reach = to - march.along + 3 * Math.abs(unit);
  const standing = standingOn(field, anchor, { ...poseOf(anchor), halfWidth: reach, halfDepth: reach });
  return minBy(shifts, (shift) => {
    const sweep = sweepOf(own, own.rear, to, stride, shift);
    const inAnother = sweep.filter(({ x, y, half }) =>
      standing.some(({ claim }) => gapTo(claim, x, y) < half + anchor.radius),
    );
    return countWithin(sweep, bodies, stride) + inAnother.length;
  });
}
