import RBush from "rbush";
import { centreOf, type Anchor } from "../field/anchor.ts";
import type { Field } from "../field/field.ts";
import { anchorOf } from "../field/roll.ts";
import type { Sighting } from "../model/behaviour.ts";
import { distance, type Vec } from "../model/vec.ts";
import type { BehaviourRun } from "./behaviour-run.ts";

/** An enemy is gone once it is this many times a watch's range away, so that one on the edge is no news. */
const GONE_BEYOND = 1.1;

type Spot = { minX: number; minY: number; maxX: number; maxY: number; anchor: Anchor };

/** Tells each behaviour what has changed in its watches. */
export function glance(field: Field, runs: readonly BehaviourRun[]): void {
  const trees = new Map<string, RBush<Spot>>();
  const enemiesOf = (side: string): RBush<Spot> => {
    const tree = trees.get(side) ?? plotEnemies(field, side);
    trees.set(side, tree);
    return tree;
  };
  for (const run of runs) {
    for (const watch of run.watches) {
      // The news of an earlier watch may have ended this one's state.
      if (!run.watches.includes(watch)) continue;
      const anchor = anchorOf(field, run.state.squad);
      const { within, isNear } = watch;
      const enemy = nearest(
        enemiesOf(anchor.side),
        watch.at ?? anchor,
        isNear ? within * GONE_BEYOND : within,
      );
      if (isNear === (enemy !== undefined)) continue;
      watch.isNear = !isNear;
      run.tell(enemy ? { type: "enemy.near", within, enemy } : { type: "enemy.gone", within });
    }
  }
}

const plotEnemies = ({ anchors }: Field, side: string): RBush<Spot> =>
  new RBush<Spot>().load(
    [...anchors.values()]
      .filter((anchor) => anchor.side !== side && anchor.rows.length > 0)
      .map((anchor) => ({ minX: anchor.x, minY: anchor.y, maxX: anchor.x, maxY: anchor.y, anchor })),
  );

function nearest(enemies: RBush<Spot>, at: Vec, within: number): Sighting | undefined {
  let found: Anchor | undefined;
  let least = within;
  const box = { minX: at.x - within, minY: at.y - within, maxX: at.x + within, maxY: at.y + within };
  for (const { anchor } of enemies.search(box)) {
    const gap = distance(anchor, at);
    if (gap < least || (gap === least && anchor.serial < (found?.serial ?? Infinity)))
      [found, least] = [anchor, gap];
  }
  return found && { squad: found.id, centre: centreOf(found), distance: least, members: found.rows.length };
}
