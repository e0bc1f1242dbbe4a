import type { Anchor } from "../../field/movement/anchor.ts";
import type { Stance } from "./combat-squads.ts";
import { combatStep } from "./step.ts";
import { Fighters, type SavedFighters } from "./fighters.ts";
import { endFighting } from "./positioning.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import type { Order } from "../../model/orders.ts";
import { shoots } from "../../model/troops.ts";
import { mayFire } from "../../rules/order-book.ts";
import { removeUnits } from "../../actors/squad/departures.ts";
import type { Feature } from "../../actors/feature.ts";
import { BATTLE, ticksIn, type World } from "../../actors/world.ts";

/** Seconds between beats of combat. */
const BEAT = 0.2;

const COMBAT_MODES: Partial<Record<Order["type"], Stance["combatMode"]>> = {
  charge: "charge",
  move: "march",
  follow: "march",
  fallBack: "withdraw",
  retreat: "withdraw",
};

function stanceOf(world: World, anchor: Anchor): Stance {
  const { orders } = world.squads.of(anchor.id).context;
  const { shape } = world.subFormations.of(anchor.id).context;
  const combatMode = (orders.current && COMBAT_MODES[orders.current.order.type]) ?? "hold";
  return {
    // A squad that has come to the end of its way stands its ground.
    combatMode: combatMode === "march" && anchor.march?.stage !== "marching" ? "hold" : combatMode,
    wall: combatMode !== "charge" && (shape === "shieldWall" || shape === "square"),
    loose: shape === "loose" || shape === "scatter",
    shoots: mayFire(orders) && anchor.rows.some((row) => shoots(recordAt(world.field, row).troop)),
  };
}

/** Runs built-in combat while the battle is being fought, and takes the slain off the field. */
export function combatPart(world: World): Feature {
  const { field, settings, sequence, signals } = world;
  if (settings.combat !== "builtin") return { name: "combat" };
  const fighters = new Fighters(settings.seed);
  const interval = Math.max(1, ticksIn(world, BEAT));

  sequence.listen(signals.spawned.stream$, (spawns) => {
    fighters.makeRoom(field.units.x.length);
    for (const { id } of spawns) {
      const row = field.rows.get(id);
      if (row !== undefined) fighters.freshen(row, settings.figures.combat.reach);
    }
  });
  sequence.listen(signals.moved.stream$, (tick) => {
    if (tick % interval !== 0 || !world.battle.of(BATTLE).matches("fighting")) return;
    const slain = combatStep(
      field,
      fighters,
      (anchor) => stanceOf(world, anchor),
      interval / settings.tickRate,
    );
    removeUnits(
      world,
      slain.map((row) => recordAt(field, row).id),
      "died",
    );
  });
  world.battle.on("matchEnded", () => endFighting(field));

  const healthAt = (row: number): number => Math.max(0, 1 - (fighters.wounds[row] ?? 0));
  return {
    name: "combat",
    unitView: (view, row) => void (view.health = healthAt(row)),
    save: () => fighters.save(field.records.length),
    restore: (saved: SavedFighters) => fighters.restore(saved),
  };
}
