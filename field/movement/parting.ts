import { clamp } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import type { Anchor } from "./anchor.ts";
import type { Lane, Tree } from "./corridor.ts";

/** Metres left between a member and what it passes. */
const MARGIN = 0.2;

/** Metres before and after a tree over which files part and close again, for each metre that they part. */
const RAMP = 5;
const LAST_RAMP = 2;

/** The most of their spacing that the files beside a tree keep. Below 1, those further out need not give way. */
const MOST_KEPT = 0.75;

/** The trees that the squad being aimed is passing. It is kept so that a step allocates nothing. */
const passing: Tree[] = [];

/** The trees that any slot of a squad is near, when it has come so far along its corridor. */
export function treesBeside(
  { extent, radius }: Anchor,
  trees: readonly Tree[],
  along: number,
): readonly Tree[] {
  let count = 0;
  for (let index = 0; index < trees.length; index++) {
    const tree = trees[index];
    const reach = (RAMP + 3) * (tree.halfX + tree.halfY + radius + MARGIN);
    if (tree.along < along + extent.front + reach && tree.along > along - extent.rear - reach)
      passing[count++] = tree;
  }
  if (passing.length !== count) passing.length = count;
  return passing;
}

/**
 * Moves a member's place on a lane aside from a box that it would pass too near. The nearest files move most, so
 * they close up and do not cross. `ramp` and `mostKept` are as their constants above.
 */
export function partFor(
  box: Omit<Tree, "along">,
  ramp: number,
  mostKept: number,
  { units }: Field,
  anchor: Anchor,
  row: number,
  lane: Lane,
): void {
  const { headingX, headingY } = lane;
  const dx = lane.x - box.x;
  const dy = lane.y - box.y;
  const body = units.radius[row] + MARGIN;
  const halfWidth = box.halfX * Math.abs(headingY) + box.halfY * Math.abs(headingX) + body;
  const halfLength = box.halfX * Math.abs(headingX) + box.halfY * Math.abs(headingY) + body;
  const past = (Math.abs(dx * headingX + dy * headingY) - halfLength) / (ramp * halfWidth);
  if (past >= 1) return;
  const across = dx * headingY - dy * headingX;
  // One whose slot runs into the box keeps to the side that it is on, which the slot may cross as the squad wheels.
  const isHeadOn = Math.abs(across) < halfWidth;
  const leaning = isHeadOn ? (units.x[row] - box.x) * headingY - (units.y[row] - box.y) * headingX : across;
  const side = leaning < -0.01 ? -1 : 1;
  const kept = Math.min(mostKept, (2 * anchor.radius + MARGIN) / anchor.spacing);
  const aside = halfWidth + kept * Math.max(0, side * across) - side * across;
  if (aside <= 0) return;
  const share = clamp(1 - past, 0, 1);
  const shift = side * aside * share * share * (3 - 2 * share);
  lane.x += shift * headingY;
  lane.y -= shift * headingX;
}

/** Parts for each of some trees. A place that one tree has pushed into another is put on the nearest ground. */
export function partForTrees(
  trees: readonly Tree[],
  field: Field,
  anchor: Anchor,
  row: number,
  lane: Lane,
): void {
  for (let index = 0; index < trees.length; index++)
    partFor(trees[index], RAMP, MOST_KEPT, field, anchor, row, lane);
  // Parting for a tree ahead may have led toward one that is nearer.
  for (let index = 0; index < trees.length; index++)
    partFor(trees[index], LAST_RAMP, 0, field, anchor, row, lane);
  if (field.ground.clearance(lane.x, lane.y) > 0) return;
  const spot = field.ground.nearestSpot({ x: lane.x, y: lane.y }, field.units.radius[row]);
  if (spot) [lane.x, lane.y] = [spot.x, spot.y];
}
