import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import type { Field } from "../../field/field.ts";
import { poseOf } from "../../field/movement/anchor.ts";
import { isRiding } from "../../field/units/modifiers.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { minBy } from "../../model/min-by.ts";
import { shoots } from "../../model/troops.ts";
import { length, toOffset } from "../../model/vec.ts";
import { squaredGapTo, type CombatSquad } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";
import { outOfReach } from "./positioning.ts";

/** Metres by which a front widens on each side, for each metre ahead. */
const SPREAD = 1;

/** The share of a blow that troops with missiles strike. */
const ARCHER_BLOW_SHARE = 0.6;

/** A factor from 0.5 to 1.5. */
const randomFactor = ({ random }: Fighters): number => 0.5 + uniformFloat32(random);

/**
 * Whether one squad stands before another's front, in the cone that spreads from its corners. It goes by squads:
 * a unit turns to its foe at once, but a flank stays open until the squad is turned.
 */
function meetsFront(from: CombatSquad, { anchor }: CombatSquad): boolean {
  const { x, y } = toOffset(poseOf(anchor), from.anchor);
  const ahead = y - anchor.extent.front;
  return anchor.facesOut || (ahead > 0 && Math.abs(x) - anchor.extent.halfWidth < SPREAD * ahead);
}

/** Counts down a unit's recovery, and says whether it may attack now. The first wait is random, so ranks are not in time. */
function isReady(fighters: Fighters, row: number, elapsed: number, between: number): boolean {
  const { recovery } = fighters;
  const left = (recovery[row] || between * uniformFloat32(fighters.random)) - elapsed;
  recovery[row] = left > 1e-3 ? Math.min(left, between) : between;
  return left <= 1e-3;
}

function strike(field: Field, fighters: Fighters, row: number, group: CombatSquad): void {
  const figures = field.settings.figures.combat;
  const foe = fighters.foe[row];
  const { squad } = recordAt(field, foe);
  const struck = group.enemies.find(({ anchor }) => anchor.id === squad);
  if (!struck) return;
  const record = recordAt(field, row);
  const onFront = meetsFront(group, struck);
  let damage = figures.blowDamage * randomFactor(fighters);
  if (shoots(record.troop)) damage *= ARCHER_BLOW_SHARE;
  if (isRiding(record)) damage *= figures.riderFactor;
  if (!onFront) damage *= figures.flankFactor;
  if (onFront && struck.stance.wall) damage *= figures.wallBlowFactor;
  else if (fighters.impetus[row]) damage *= figures.chargeFactor;
  fighters.impetus[row] = 0;
  fighters.wounds[foe] += damage;
}

/** Shoots at one of the nearest enemy squad, picked by chance from those in range. */
function shoot(field: Field, fighters: Fighters, row: number, group: CombatSquad): void {
  const { x, y } = field.units;
  const { combat: figures, missileRange } = field.settings.figures;
  const targetSquad = minBy(group.enemies, (enemy) => squaredGapTo(enemy, x[row], y[row]));
  const { rows } = targetSquad;
  const first = Math.floor(uniformFloat32(fighters.random) * rows.length);
  let target = -1;
  let range = Infinity;
  for (let tried = 0; tried < rows.length && range > 1; tried++) {
    target = rows[(first + tried) % rows.length];
    range = length(x[target] - x[row], y[target] - y[row]) / missileRange;
  }
  if (range > 1) return;
  let chance = figures.accuracy * (1 - range / 2);
  if (targetSquad.stance.loose) chance *= figures.looseShotFactor;
  if (targetSquad.stance.wall && meetsFront(group, targetSquad)) chance *= figures.wallShotFactor;
  if (uniformFloat32(fighters.random) < chance)
    fighters.wounds[target] += figures.shotDamage * randomFactor(fighters);
}

/** Only a rider shoots on the move. */
function canShoot(field: Field, row: number): boolean {
  const record = recordAt(field, row);
  return shoots(record.troop) && (field.units.shouldMove[row] === 0 || isRiding(record));
}

/** Has each member who can strike or shoot do so. `elapsed` is the seconds since the last step of combat. */
export function attack(field: Field, fighters: Fighters, group: CombatSquad, elapsed: number): void {
  const { blowSeconds, shotSeconds } = field.settings.figures.combat;
  const { stance } = group;
  for (const row of group.rows) {
    const foe = fighters.foe[row];
    if (foe >= 0 && outOfReach(field, fighters, row, foe) <= 0) {
      if (stance.combatMode === "withdraw") continue;
      if (isReady(fighters, row, elapsed, blowSeconds)) strike(field, fighters, row, group);
    } else if (stance.shoots && canShoot(field, row) && isReady(fighters, row, elapsed, shotSeconds)) {
      shoot(field, fighters, row, group);
    }
  }
}
