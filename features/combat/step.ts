import type { Field } from "../../field/field.ts";
import type { Anchor } from "../../field/movement/anchor.ts";
import { attack } from "./attacks.ts";
import { listCombatSquads, type Stance } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";
import { moveToFoes, pickFoes } from "./positioning.ts";

/**
 * One beat of combat, `elapsed` seconds after the last. Returns the rows of the slain. Nobody falls until all have
 * struck, so the order of rows favours no side.
 */
export function combatStep(
  field: Field,
  fighters: Fighters,
  stanceOf: (anchor: Anchor) => Stance,
  elapsed: number,
): number[] {
  fighters.makeRoom(field.units.x.length);
  fighters.beset.fill(0);
  const groups = listCombatSquads(field, stanceOf);
  for (const group of groups) pickFoes(field, fighters, group);
  for (const group of groups) {
    if (group.enemies.length > 0) attack(field, fighters, group, elapsed);
    moveToFoes(field, fighters, group);
  }
  const slain: number[] = [];
  for (const { rows } of groups) for (const row of rows) if (fighters.wounds[row] >= 1) slain.push(row);
  return slain;
}
