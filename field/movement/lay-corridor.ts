import type { Box } from "../../model/terrain.ts";
import { distance, mean, type Vec } from "../../model/vec.ts";
import { gapTo } from "../../rules/footprint.ts";
import { extentOf } from "../../rules/offsets.ts";
import { straighten } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import type { Clearing } from "../navigation/ground.ts";
import { WIDEST_TREE } from "../navigation/trees.ts";
import { halfWidthOf, type Anchor, type Bystander } from "./anchor.ts";
import { buildCorridor, Lane, type Corridor, type Tree } from "./corridor.ts";

/** Metres between the places along a corridor at which trees are looked for. */
const TREE_STRIDE = 3;

/** Metres by which a corridor's edge keeps further from a squad than from a wall. */
const ELBOW_ROOM = 0.4;

const lane = new Lane();

/** The walls that a squad keeps away from as one. A single file goes round a tree, and anything wider parts for it. */
export function wallsFor({ ground }: Field, { layout, radius }: Anchor): Clearing {
  return ground.clearing(extentOf(layout).halfWidth > radius ? radius : null);
}

/** A path less the turns that it takes only for trees, or for nothing. */
export function cutTurns(field: Field, anchor: Anchor, path: Vec[]): Vec[] {
  if (path.length <= 2) return path;
  const walls = wallsFor(field, anchor);
  const { ground } = field;
  const cost = (from: Vec, to: Vec): number => ground.costAlong(from, to, halfWidthOf(anchor));
  return straighten(
    path,
    (from, to, turn) =>
      walls.isClear(from.x, from.y, to.x, to.y, anchor.radius) &&
      (!ground.speedAt || cost(from, to) <= cost(from, turn) + cost(turn, to)),
  );
}

/** A squad's corridor along a path: clear of walls and of bystanders, and with the trees that stand in it. It runs on `overrun` metres more than the squad needs. */
export function layCorridor(
  field: Field,
  anchor: Anchor,
  path: Vec[],
  bystanders: readonly Bystander[],
  overrun = 0,
): Corridor {
  const prints = bystanders.flatMap(({ print, isWall }) => (isWall ? print : []));
  const walls = wallsFor(field, anchor);
  const clearance = (x: number, y: number): number => {
    let least = walls.clearance(x, y);
    for (const print of prints) least = Math.min(least, Math.max(0, gapTo(print, x, y) - ELBOW_ROOM));
    return least;
  };
  const extent = extentOf(anchor.layout);
  extent.front += overrun;
  const corridor = buildCorridor(prints.length > 0 ? { clearance } : walls, path, extent, anchor.radius);
  // A lane may lie to one side of the middle line by half the squad's width.
  if (!field.ground.isOpen) corridor.trees = treesAlong(walls, corridor, 2 * extent.halfWidth + WIDEST_TREE);
  return corridor;
}

function treesAlong(walls: Clearing, corridor: Corridor, within: number): Tree[] {
  const found: { box: Box; tree: Tree; gap: number; seenAt: number }[] = [];
  for (let along = 0; along < corridor.length + TREE_STRIDE; along += TREE_STRIDE) {
    lane.at(corridor, along);
    for (const box of walls.treesNear(lane, within)) {
      const { x, y } = mean([box.min, box.max]);
      const gap = distance(lane, { x, y });
      // A corridor that doubles back meets the same tree twice.
      let entry = found.findLast((old) => old.box === box && old.seenAt === along - TREE_STRIDE);
      if (!entry) {
        const tree = { along, x, y, halfX: box.max.x - x, halfY: box.max.y - y };
        found.push((entry = { box, tree, gap, seenAt: along }));
      }
      entry.seenAt = along;
      if (gap < entry.gap) [entry.gap, entry.tree.along] = [gap, along];
    }
  }
  return found.map(({ tree }) => tree);
}
