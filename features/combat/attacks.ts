import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import type { Field } from "../../field/field.ts";
import { poseOf } from "../../field/movement/anchor.ts";
import { isRiding, troopOf } from "../../field/units/modifiers.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { minBy } from "../../model/min-by.ts";
import { length, toOffset } from "../../model/vec.ts";
import { squaredGapTo, type CombatSquad } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";
import { outOfReach } from "./positioning.ts";
import type { Wounds } from "./wounds.ts";

/** Metres by which a front widens on each side, for each metre ahead. */
const SPREAD = 1;

/** Seconds that rounding may leave of a wait. */
const ON_TIME = 1e-3;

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

/** Counts down a unit's recovery, and gives the attacks that fall due. The first wait is random, so ranks are not in time. */
function attacksDue(fighters: Fighters, row: number, elapsed: number, between: number): number {
  const { recovery } = fighters;
  const left = Math.min(recovery[row] || between * uniformFloat32(fighters.random), between) - elapsed;
  const due = left > ON_TIME ? 0 : 1 + Math.floor((ON_TIME - left) / between);
  recovery[row] = left + due * between;
  return due;
}

function strike(field: Field, fighters: Fighters, wounds: Wounds, row: number, group: CombatSquad): void {
  const figures = field.settings.figures.combat;
  const foe = fighters.foe[row];
  const { squad } = recordAt(field, foe);
  const struck = group.enemies.find(({ anchor, rows }) =>
    squad === null ? rows[0] === foe : anchor.id === squad,
  );
  if (!struck) return;
  const record = recordAt(field, row);
  const onFront = meetsFront(group, struck);
  let damage = troopOf(field, record).melee.damage * randomFactor(fighters);

  if (isRiding(record)) damage *= figures.riderFactor;
  if (!onFront) damage *= figures.flankFactor;
  if (onFront && struck.stance.wall) damage *= figures.wallBlowFactor;
  else if (fighters.impetus[row]) damage *= figures.chargeFactor;
  fighters.impetus[row] = 0;
  wounds.strike(foe, row, "melee", damage);
}

/** Shoots at one of a squad, picked by chance from those in range. Returns false if none is. */
function shoot(
  field: Field,
  fighters: Fighters,
  wounds: Wounds,
  row: number,
  group: CombatSquad,
  at: CombatSquad,
): boolean {
  const { x, y } = field.units;
  const figures = field.settings.figures.combat;
  const missile = assertDefined(troopOf(field, recordAt(field, row)).missile, "a missile");
  const { rows } = at;
  const first = Math.floor(uniformFloat32(fighters.random) * rows.length);
  let target = -1;
  let range = Infinity;
  for (let tried = 0; tried < rows.length && range > 1; tried++) {
    target = rows[(first + tried) % rows.length];
    range = length(x[target] - x[row], y[target] - y[row]) / missile.range;
  }
  if (range > 1) return false;
  let chance = missile.accuracy * (1 - range / 2);
  if (at.stance.loose) chance *= figures.looseShotFactor;
  if (at.stance.wall && meetsFront(group, at)) chance *= figures.wallShotFactor;
  if (uniformFloat32(fighters.random) < chance)
    wounds.strike(target, row, "missile", missile.damage * randomFactor(fighters));
  return true;
}

/** Has each member who can strike or shoot do so. `elapsed` is the seconds since the last step of combat. */
export function attack(
  field: Field,
  fighters: Fighters,
  wounds: Wounds,
  group: CombatSquad,
  elapsed: number,
): void {
  const { x, y, shouldMove } = field.units;
  const { stance, enemies } = group;
  const chosen = enemies.find(({ anchor }) => anchor === stance.fireTarget);
  for (const row of group.rows) {
    const foe = fighters.foe[row];
    const isInReach = foe >= 0 && outOfReach(field, fighters, row, foe) <= 0;
    if (isInReach ? stance.combatMode === "withdraw" : group.range === 0) continue;
    const record = recordAt(field, row);
    const { melee, missile } = troopOf(field, record);
    if (isInReach) {
      for (let due = attacksDue(fighters, row, elapsed, melee.seconds); due > 0; due--)
        strike(field, fighters, wounds, row, group);
      continue;
    }
    // Only a rider shoots on the move.
    if (!missile || (shouldMove[row] === 1 && !isRiding(record))) continue;
    for (let due = attacksDue(fighters, row, elapsed, missile.seconds); due > 0; due--) {
      if (chosen && shoot(field, fighters, wounds, row, group, chosen)) continue;
      const nearest = minBy(enemies, (enemy) => squaredGapTo(enemy, x[row], y[row]));
      shoot(field, fighters, wounds, row, group, nearest);
    }
  }
}
