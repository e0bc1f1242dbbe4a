import type { Field } from "../../actors/index.ts";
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
  const bands = listCombatSquads(field, stanceOf);
  for (const band of bands) pickFoes(field, fighters, band);
  for (const band of bands) {
    if (band.enemies.length > 0) attack(field, fighters, band, elapsed);
    moveToFoes(field, fighters, band);
  }
  const slain: number[] = [];
  for (const { rows } of bands) for (const row of rows) if (fighters.wounds[row] >= 1) slain.push(row);
  return slain;
}
