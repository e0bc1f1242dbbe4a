import Flatbush from "flatbush";
import { groupBy } from "../../model/group-by.ts";
import { direction, distance, type Vec } from "../../model/vec.ts";
import type { EnemyAhead } from "../../rules/destinations.ts";
import type { Field, SquadsBySide } from "../field.ts";
import { meanPosition } from "../units/unit-table.ts";
import { facingOf, type Anchor } from "./anchor.ts";

/** Up to this many squads, the tree is a plain list and costs next to nothing to build. */
const NODE_SIZE = 32;

function indexBySide({ anchors: all }: Field): SquadsBySide {
  const sides = groupBy(all.values(), ({ rows, side }) => (rows.length > 0 ? side : null));
  const squadsBySide: SquadsBySide = new Map();
  for (const [side, anchors] of sides) {
    const tree = new Flatbush(anchors.length, NODE_SIZE);
    for (const { x, y } of anchors) tree.add(x, y);
    tree.finish();
    squadsBySide.set(side, { anchors, tree });
  }
  return squadsBySide;
}

/** The enemy squad whose centre is nearest to a squad's own, or to a point. */
export function nearestEnemySquad(field: Field, anchor: Anchor, at: Vec = anchor): Anchor | undefined {
  let nearest: Anchor | undefined;
  for (const [side, { anchors, tree }] of (field.squadsBySide ??= indexBySide(field))) {
    if (!field.relations.areEnemies(side, anchor.side)) continue;
    const enemy = anchors[tree.neighbors(at.x, at.y, 1)[0]];
    if (!nearest || distance(at, enemy) < distance(at, nearest)) nearest = enemy;
  }
  return nearest;
}

/** The squad of that id, for as long as it is on the field and an enemy. */
export function enemyNamed(field: Field, side: string, squad: string): Anchor | undefined {
  const enemy = field.anchors.get(squad);
  return enemy && field.relations.areEnemies(enemy.side, side) ? enemy : undefined;
}

/** The way from a squad to its target's members, or the nearest enemy's, and the metres along it to the first of them. */
export function enemyAhead(field: Field, anchor: Anchor, target?: string): EnemyAhead | undefined {
  const enemy =
    target === undefined ? nearestEnemySquad(field, anchor) : enemyNamed(field, anchor.side, target);
  if (!enemy) return undefined;
  const { rows, radius } = enemy;
  // A target may be waiting to spawn.
  if (rows.length === 0) return { facing: facingOf(anchor), metres: 0, radius };
  const { x, y } = field.units;
  const facing = direction(anchor, meanPosition(field, rows), facingOf(anchor));
  let metres = Infinity;
  for (const row of rows)
    metres = Math.min(metres, (x[row] - anchor.x) * facing.x + (y[row] - anchor.y) * facing.y);
  return { facing, metres, radius };
}
