import type { Needs } from "../../actors/world.ts";
import { centreOf, type Anchor } from "../../field/movement/anchor.ts";
import { enemyNamed, metresTo, nearestEnemy } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Sighting } from "../../model/behaviour.ts";
import { troopNamed } from "../../model/troops.ts";
import { distance } from "../../model/vec.ts";
import type { BehaviourRun } from "./run.ts";
import type { Watch } from "./scoped-effects.ts";

type Deps = Needs<"field" | "squads">;

/** An enemy is gone once it is this many times a watch's range away, so that one on the edge is no news. */
const GONE_BEYOND = 1.1;

/** Tells each behaviour what has changed in its watches. */
export function checkWatches(deps: Deps, runs: readonly BehaviourRun[]): void {
  for (const run of runs) {
    for (const watch of run.watches) {
      // The news of an earlier watch may have ended this one's state.
      if (!run.watches.includes(watch)) continue;
      const anchor = anchorOf(deps.field, run.state.squad);
      const { within, isNear } = watch;
      const enemy = sight(deps, anchor, watch, isNear ? within * GONE_BEYOND : within);
      if (isNear === (enemy !== undefined)) continue;
      watch.isNear = !isNear;
      run.tell(enemy ? { type: "enemy.near", within, enemy } : { type: "enemy.gone", within });
    }
  }
}

function sight({ field, squads }: Deps, anchor: Anchor, watch: Watch, within: number): Sighting | undefined {
  const at = watch.at ?? anchor;
  const range = troopNamed(field.troops, squads.of(anchor.id).context.troop).missile?.range ?? 0;
  const named = watch.squad === undefined ? undefined : enemyNamed(field, anchor.side, watch.squad);
  const isNear = named?.rows.length && metresTo(field, anchor, at, named, range) <= within;
  const enemy =
    watch.squad === undefined ? nearestEnemy(field, anchor, at, range, within)?.enemy : isNear && named;
  if (!enemy) return undefined;
  return {
    squad: enemy.id,
    centre: centreOf(enemy),
    distance: distance(enemy, at),
    members: enemy.rows.length,
  };
}
