import { filter, map, type Observable } from "rxjs";
import { BATTLE, type World } from "../../actors/world.ts";
import { tactics, type Situation, type Troop } from "./tactics.ts";
import { centreOf, facingOf, type Anchor } from "../../field/movement/anchor.ts";
import type { Order } from "../../model/orders.ts";

/** The field as the AI sees it, at one of the moments when it thinks. */
export type AiSnapshot = { situation: Situation; troops: ReadonlyMap<string, Troop> };

/** Once a second of fighting, while `isWanted`. Both sides think in the same tick, so neither moves first. */
export const aiSnapshots = (world: World, isWanted: () => boolean): Observable<AiSnapshot> =>
  world.signals.ticks.stream$.pipe(
    filter((tick) => tick % world.settings.tickRate === 0),
    filter(() => world.battle.of(BATTLE).matches("fighting") && isWanted()),
    map(() => survey(world)),
  );

/** What the AI would have a squad do that it is not doing already. */
export function ordersFor({ situation, troops }: AiSnapshot, squad: string): Order[] {
  const troop = troops.get(squad);
  return troop ? tactics(troop, situation) : [];
}

function survey(world: World): AiSnapshot {
  const { field, settings } = world;
  const troops = new Map<string, Troop>();
  for (const anchor of field.anchors.values())
    if (anchor.rows.length > 0 && anchor.slotCount > 0) troops.set(anchor.id, troopOf(world, anchor));
  const situation = {
    troops: [...troops.values()],
    flags: world.battle
      .of(BATTLE)
      .context.contest.flags.filter(({ at }) => field.ground.isWalkable(at.x, at.y)),
    missileRange: settings.figures.missileRange,
    mayCharge: settings.combat === "builtin",
  };
  return { situation, troops };
}

function troopOf(world: World, anchor: Anchor): Troop {
  const { troop, orders } = world.squads.of(anchor.id).context;
  return {
    side: anchor.side,
    class: troop,
    at: centreOf(anchor),
    facing: facingOf(anchor),
    shape: world.subFormations.of(anchor.id).context.shape,
    order: orders.current?.order ?? null,
  };
}
