import type { Field } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { attack } from "./attacks.ts";
import { listCombatSquads, type Stance } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";
import { moveToFoes, pickFoes } from "./positioning.ts";

/**
 * One step of combat, `elapsed` seconds after the last. Returns the rows of the dead. Nobody falls until all have
 * struck, so the order of rows favours no side.
 */
export function combatStep(
  field: Field,
  fighters: Fighters,
  stanceOf: (anchor: Anchor) => Stance,
  elapsed: number,
): number[] {
  fighters.makeRoom(field.units.x.length);
  fighters.attackers.fill(0);
  const groups = listCombatSquads(field, stanceOf);
  for (const group of groups) pickFoes(field, fighters, group);
  for (const group of groups) {
    if (group.enemies.length > 0) attack(field, fighters, group, elapsed);
    moveToFoes(field, fighters, group);
  }
  const dead: number[] = [];
  for (const { rows } of groups) for (const row of rows) if (fighters.wounds[row] >= 1) dead.push(row);
  return dead;
}
