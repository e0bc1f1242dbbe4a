import type { Needs } from "../../actors/world.ts";
import { facingOf, type Anchor } from "../../field/movement/anchor.ts";
import { chooseQuarry, metresTo } from "../../field/movement/enemies.ts";
import { anchorOf } from "../../field/units/unit-table.ts";
import type { Order } from "../../model/orders.ts";
import { troopNamed } from "../../model/troops.ts";
import { tactics, type AiSquad, type Situation } from "./tactics.ts";

type Deps = Needs<"field" | "settings" | "registry" | "battle" | "squads" | "subFormations">;

/** The field as the AI sees it, at one of the moments when it thinks. */
export type AiSnapshot = { situation: Situation; troops: ReadonlyMap<string, AiSquad> };

/** What the AI would have a squad do that it is not doing already. */
export function ordersFor({ situation, troops }: AiSnapshot, squad: string): Order[] {
  const troop = troops.get(squad);
  return troop ? tactics(troop, situation) : [];
}

export function takeAiSnapshot(deps: Deps): AiSnapshot {
  const { field, settings } = deps;
  const troops = new Map<string, AiSquad>();
  for (const anchor of field.anchors.values())
    if (anchor.rows.length > 0 && anchor.slotCount > 0) troops.set(anchor.id, aiSquadOf(deps, anchor));
  const situation: Situation = {
    troops: [...troops.values()],
    flags: deps.battle.context.contest.flags.filter(({ at }) => field.ground.isWalkable(at.x, at.y)),
    enemyOf({ id, range }) {
      const anchor = anchorOf(field, id);
      const quarry = chooseQuarry(field, anchor, range);
      const enemy = quarry && troops.get(quarry.id);
      return enemy && { enemy, gap: metresTo(field, anchor, anchor, enemy, range) };
    },
    walk: (troop, to) => field.ground.walkingDistance(troop, to, anchorOf(field, troop.id).radius),
    takers: new Map(),
    mayCharge: settings.combat === "builtin",
  };
  return { situation, troops };
}

function aiSquadOf(deps: Deps, anchor: Anchor): AiSquad {
  const { shapes, troops } = deps.registry;
  const { troop, orders } = deps.squads.of(anchor.id).context;
  const { mounted, missile } = troopNamed(troops, troop);
  const { shape } = deps.subFormations.of(anchor.id).context;
  const allowed = deps.squads.definitionOf(anchor.id)?.shapes ?? shapes.keys();
  return {
    side: anchor.side,
    rides: mounted,
    range: missile?.range ?? 0,
    id: anchor.id,
    x: anchor.x,
    y: anchor.y,
    facing: facingOf(anchor),
    shape,
    wallShape: [shape, ...allowed].find((name) => shapes.get(name)?.stance === "wall"),
    order: orders.current?.order ?? null,
  };
}
