import type { Feature } from "../../actors/feature.ts";
import type { FeatureModule, Needs, World } from "../../actors/world.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { enemyNamed } from "../../field/movement/enemies.ts";
import { troopOf } from "../../field/units/modifiers.ts";
import { rowOf } from "../../field/units/unit-table.ts";
import { formatNumber } from "../../model/format.ts";
import { targetOf, type Order } from "../../model/orders.ts";
import { accept } from "../../model/result.ts";
import { mayFire } from "../../rules/order-book.ts";
import type { Stance } from "./combat-squads.ts";
import { Fighters, type SavedFighters } from "./fighters.ts";
import { endFighting } from "./positioning.ts";
import { combatStep } from "./step.ts";
import { Wounds } from "./wounds.ts";

function stanceOf(
  { field, squads, subFormations, registry }: Needs<"field" | "squads" | "subFormations" | "registry">,
  anchor: Anchor,
): Stance {
  const { orders } = squads.of(anchor.id).context;
  const stance = registry.shapes.get(subFormations.of(anchor.id).context.shape)?.stance;
  const enemy = (order: Order | undefined): Anchor | undefined => {
    const target = targetOf(order);
    return target === undefined ? undefined : enemyNamed(field, anchor.side, target);
  };
  const target = enemy(orders.current?.order);
  const combatMode = squads.movementOf(anchor.id)?.combatMode ?? "hold";
  return {
    // A squad that has come to the end of its way stands its ground.
    combatMode:
      combatMode === "march" && subFormations.marchOf(anchor.id) !== "marching" ? "hold" : combatMode,
    wall: combatMode !== "charge" && stance === "wall",
    loose: stance === "loose",
    mayFire: mayFire(orders),
    target,
    fireTarget: enemy(orders.standing.find(({ order }) => order.type === "fire")?.order) ?? target,
  };
}

/** Runs built-in combat while the battle is being fought. */
function fighting(world: World, wounds: Wounds): Feature {
  const { field, settings, battle } = world;
  const fighters = new Fighters(settings.seed);
  return {
    systems: {
      "combat.step"(seconds) {
        if (battle.state === "fighting")
          combatStep(field, fighters, wounds, (anchor) => stanceOf(world, anchor), seconds);
      },
    },
    on: {
      unitsSpawned({ spawns }) {
        fighters.makeRoom(field.units.x.length);
        for (const { id, record } of spawns) {
          const row = field.rows.get(id);
          if (row !== undefined) fighters.reset(row, troopOf(field, record).melee.reach);
        }
      },
      matchEnded: () => endFighting(field),
    },
    rescale: (row, { reach }) => void (fighters.reach[row] *= reach),
    saved: {
      combat: {
        save: () => fighters.save(field.records.length),
        restore: (saved: SavedFighters) => fighters.restore(saved),
      },
    },
  };
}

/** Keeps units' health, for built-in combat and for the host's own. */
export const combat: FeatureModule = {
  start(world) {
    const { field, settings } = world;
    const wounds = new Wounds(world);
    const isBuiltIn = settings.combat === "builtin";

    const builtIn = isBuiltIn ? fighting(world, wounds) : {};
    return {
      ...builtIn,
      handlers: {
        damage({ unit, amount, by = null }) {
          wounds.add(rowOf(field, unit), amount, "host", by);
          wounds.removeDead();
          return accept();
        },
      },
      on: { ...builtIn.on, unitRemoved: ({ row }) => wounds.reset(row) },
      saved: { ...builtIn.saved, wounds },
      rescale(row, by) {
        builtIn.rescale?.(row, by);
        wounds.rescale(row, by.health);
      },
      explain(unit) {
        if (!isBuiltIn && !wounds.isInUse) return [];
        const { health } = troopOf(field, unit);
        const left = formatNumber(100 * wounds.healthAt(rowOf(field, unit.id)));
        return [
          `Health: ${left}% is left${health === 1 ? "" : ` of ${formatNumber(health)} times a foot soldier's`}.`,
        ];
      },
      readHealth: (into) => wounds.readHealth(into),
      unitView(view, row) {
        if (isBuiltIn || wounds.isInUse) view.health = wounds.healthAt(row);
      },
    };
  },
};
