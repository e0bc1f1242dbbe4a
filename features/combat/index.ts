import type { FeatureModule, Needs } from "../../actors/world.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { shoots } from "../../model/troops.ts";
import { mayFire } from "../../rules/order-book.ts";
import type { Stance } from "./combat-squads.ts";
import { Fighters, type SavedFighters } from "./fighters.ts";
import { endFighting } from "./positioning.ts";
import { combatStep } from "./step.ts";

function stanceOf(
  { field, squads, subFormations }: Needs<"field" | "squads" | "subFormations">,
  anchor: Anchor,
): Stance {
  const { orders } = squads.of(anchor.id).context;
  const { shape } = subFormations.of(anchor.id).context;
  const combatMode = squads.movementOf(anchor.id)?.combatMode ?? "hold";
  return {
    // A squad that has come to the end of its way stands its ground.
    combatMode:
      combatMode === "march" && subFormations.marchOf(anchor.id) !== "marching" ? "hold" : combatMode,
    wall: combatMode !== "charge" && (shape === "shieldWall" || shape === "square"),
    loose: shape === "loose" || shape === "scatter",
    shoots: mayFire(orders) && anchor.rows.some((row) => shoots(recordAt(field, row).troop)),
  };
}

/** Runs built-in combat while the battle is being fought, and takes the dead off the field. */
export const combat: FeatureModule = {
  start(world) {
    const { field, settings, battle, departures } = world;
    if (settings.combat !== "builtin") return {};
    const fighters = new Fighters(settings.seed);
    return {
      systems: {
        "combat.step"(seconds) {
          if (battle.state !== "fighting") return;
          const dead = combatStep(field, fighters, (anchor) => stanceOf(world, anchor), seconds);
          departures.removeUnits(
            dead.map((row) => recordAt(field, row).id),
            "died",
          );
        },
      },
      on: {
        unitsSpawned({ spawns }) {
          fighters.makeRoom(field.units.x.length);
          for (const { id } of spawns) {
            const row = field.rows.get(id);
            if (row !== undefined) fighters.reset(row, settings.figures.combat.reach);
          }
        },
        matchEnded: () => endFighting(field),
      },
      saved: {
        combat: {
          save: () => fighters.save(field.records.length),
          restore: (saved: SavedFighters) => fighters.restore(saved),
        },
      },
      unitView: (view, row) => void (view.health = Math.max(0, 1 - (fighters.wounds[row] ?? 0))),
    };
  },
};
