import Flatbush from "flatbush";
import { groupBy } from "../../model/group-by.ts";
import { distance, type Vec } from "../../model/vec.ts";
import type { Field, SquadsBySide } from "../field.ts";
import type { Anchor } from "./anchor.ts";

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

/** The squad of another side whose centre is nearest to a squad's own, or to a point. */
export function nearestEnemySquad(field: Field, anchor: Anchor, at: Vec = anchor): Anchor | undefined {
  let nearest: Anchor | undefined;
  for (const [side, { anchors, tree }] of (field.squadsBySide ??= indexBySide(field))) {
    if (side === anchor.side) continue;
    const enemy = anchors[tree.neighbors(at.x, at.y, 1)[0]];
    if (!nearest || distance(at, enemy) < distance(at, nearest)) nearest = enemy;
  }
  return nearest;
}
