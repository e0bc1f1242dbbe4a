import type { Field } from "../../field/field.ts";
import { centreOf, type Anchor } from "../../field/movement/anchor.ts";
import { nearestEnemySquad } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Sighting } from "../../model/behaviour.ts";
import { distance, type Vec } from "../../model/vec.ts";
import type { BehaviourRun } from "./run.ts";

/** An enemy is gone once it is this many times a watch's range away, so that one on the edge is no news. */
const GONE_BEYOND = 1.1;

/** Tells each behaviour what has changed in its watches. */
export function checkWatches(field: Field, runs: readonly BehaviourRun[]): void {
  for (const run of runs) {
    for (const watch of run.watches) {
      // The news of an earlier watch may have ended this one's state.
      if (!run.watches.includes(watch)) continue;
      const anchor = anchorOf(field, run.state.squad);
      const { within, isNear } = watch;
      const enemy = sight(field, anchor, watch.at ?? anchor, isNear ? within * GONE_BEYOND : within);
      if (isNear === (enemy !== undefined)) continue;
      watch.isNear = !isNear;
      run.tell(enemy ? { type: "enemy.near", within, enemy } : { type: "enemy.gone", within });
    }
  }
}

function sight(field: Field, anchor: Anchor, at: Vec, within: number): Sighting | undefined {
  const enemy = nearestEnemySquad(field, anchor, at);
  if (!enemy || distance(enemy, at) > within) return undefined;
  return {
    squad: enemy.id,
    centre: centreOf(enemy),
    distance: distance(enemy, at),
    members: enemy.rows.length,
  };
}
