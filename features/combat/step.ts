import type { Field } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { attack } from "./attacks.ts";
import { listCombatSquads, type Stance } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";
import { moveToFoes, pickFoes } from "./positioning.ts";
import type { Wounds } from "./wounds.ts";

/**
 * One step of combat, `elapsed` seconds after the last. Nobody falls until all have
 * struck, so the order of rows favours no side.
 */
export function combatStep(
  field: Field,
  fighters: Fighters,
  wounds: Wounds,
  stanceOf: (anchor: Anchor) => Stance,
  elapsed: number,
): void {
  fighters.makeRoom(field.units.x.length);
  fighters.attackers.fill(0);
  fighters.leastShort.fill(Infinity);
  const groups = listCombatSquads(field, stanceOf);
  for (const group of groups) pickFoes(field, fighters, group);
  for (const group of groups) {
    if (group.enemies.length > 0) attack(field, fighters, wounds, group, elapsed);
    if (group.anchor.rows.length > 0) moveToFoes(field, fighters, group);
  }
  wounds.removeDead();
}
