import type { Field } from "../../field/field.ts";
import { wake } from "../../field/movement/sleep.ts";
import { MoveOverride } from "../../field/units/columns.ts";
import { closeWith, stopFighting, waitsBehindAnother } from "../../field/units/fighting.ts";
import { troopOf } from "../../field/units/modifiers.ts";
import { anchorAt, recordAt } from "../../field/units/unit-table.ts";
import { length } from "../../model/vec.ts";
import { SEEK, squaredGapTo, type CombatSquad } from "./combat-squads.ts";
import type { Fighters } from "./fighters.ts";

/** The share of its reach to which a unit closes. */
const CLOSES_TO = 0.5;

/** With this many at a foe already, the next waits its turn once it is within `WAITS_AT` metres of reach. */
const MOST_ATTACKERS = 2;
const WAITS_AT = 1.5;

/** Metres behind the front of a melee within which those who come up go at a walk. */
const RANKS_DEPTH = 5;

/** Metres beyond reach from which a charge has its run-up. */
const RUN_UP = 4;

/** Metres outside its squad's shape beyond which a unit that holds goes after nobody. */
const CHASE_RANGE = 6;

/** Metres. Shooters with no more range than this would hardly ever shoot if they stepped out to meet an enemy. */
const SHORT_RANGE = 8;

/** Metres by which one unit is out of another's reach: zero or less if blows land. */
export const outOfReach = (
  { units: { x, y, radius } }: Field,
  { reach }: Fighters,
  row: number,
  foe: number,
): number => length(x[foe] - x[row], y[foe] - y[row]) - radius[row] - radius[foe] - reach[row];

/** Finds each member's nearest enemy, if that is near enough to strike or to go for, with no wall between. */
export function pickFoes(
  field: Field,
  fighters: Fighters,
  { rows: members, stance, enemies, range }: CombatSquad,
): void {
  const { x, y, radius } = field.units;
  const { foe, attackers, reach, leastShort } = fighters;

  const seek = stance.wall && stance.combatMode === "hold" ? 0 : SEEK[stance.combatMode];
  const mayStandAndShoot = stance.combatMode === "hold" && range > 0 && range <= SHORT_RANGE;
  for (const row of members) {
    const fromX = x[row];
    const fromY = y[row];
    const armsLength = radius[row] + reach[row];
    // Metres from the member's centre to the nearest enemy's body so far.
    let least = armsLength + (mayStandAndShoot && troopOf(field, recordAt(field, row)).missile ? 0 : seek);
    let nearest = -1;
    for (const enemy of enemies) {
      // A squad with a target goes out of its way for no other.
      let bound = stance.target && stance.target !== enemy.anchor ? Math.min(least, armsLength) : least;
      let within = (bound + enemy.radius) * (bound + enemy.radius);
      if (squaredGapTo(enemy, fromX, fromY) >= within) continue;
      const { rows } = enemy;
      for (let member = 0; member < rows.length; member++) {
        const other = rows[member];
        const dx = x[other] - fromX;
        const dy = y[other] - fromY;
        if (dx * dx + dy * dy >= within) continue;
        const gap = length(dx, dy) - radius[other];
        if (gap >= bound) continue;
        least = bound = gap;
        within = (gap + enemy.radius) * (gap + enemy.radius);
        nearest = other;
      }
    }
    const short = least - armsLength;
    const isFoe =
      nearest >= 0 &&
      (field.ground.isOpen || field.ground.isClear(fromX, fromY, x[nearest], y[nearest], 0.1));
    foe[row] = isFoe ? nearest : -1;
    if (isFoe && short <= 0 && attackers[nearest] < MOST_ATTACKERS) attackers[nearest]++;
    if (isFoe && short < leastShort[nearest]) leastShort[nearest] = short;
  }
}

/** Whether a member leaves its slot for its foe. */
function engages(field: Field, { anchor, stance }: CombatSquad, row: number, foe: number): boolean {
  if (foe < 0 || stance.combatMode === "withdraw") return false;
  const { x, y } = field.units;
  if (
    stance.combatMode === "march" ||
    (stance.target && anchor.march && anchorAt(field, foe) !== stance.target)
  )
    return (x[foe] - x[row]) * anchor.travelX + (y[foe] - y[row]) * anchor.travelY > 0;
  if (stance.combatMode === "charge") return true;
  const { halfWidth, front, rear } = anchor.extent;
  // By where the foe stands. By its own place, a unit at the edge of that range would go to and fro for ever.
  return (
    length(x[foe] - anchor.x, y[foe] - anchor.y) < length(halfWidth, Math.max(front, rear)) + CHASE_RANGE
  );
}

/** Has each member close with its foe, stand and face it, or go back to its slot. */
export function moveToFoes(field: Field, fighters: Fighters, group: CombatSquad): void {
  const { override, shouldMove } = field.units;
  let hasChanged = false;
  for (const row of group.rows) {
    const wasFighting = override[row] === MoveOverride.fighting;
    if (!wasFighting && override[row] !== MoveOverride.none) continue;
    const foe = fighters.foe[row];
    if (!engages(field, group, row, foe)) {
      if (stopFighting(field, row)) hasChanged = true;
      fighters.impetus[row] = 0;
      continue;
    }
    const short = outOfReach(field, fighters, row, foe);
    if (short > RUN_UP) fighters.impetus[row] = 1;
    const stands =
      short <= 0 ||
      (short < WAITS_AT && fighters.attackers[foe] >= MOST_ATTACKERS) ||
      waitsBehindAnother(field, row, foe);
    // One who follows another to the same foe slows down with them.
    const free = Math.max(fighters.leastShort[foe], short - RANKS_DEPTH, 0);
    const closing = Math.max(
      fighters.reach[row] * (1 - CLOSES_TO),
      field.settings.figures.restartRadius + 0.01,
    );
    closeWith(field, row, foe, stands ? 0 : Math.min(short, free) + closing);
    hasChanged ||= !wasFighting || !stands || shouldMove[row] === 1;
  }
  if (hasChanged) wake(field, group.anchor);
}

/** Sends everyone who is fighting back to their slots. */
export function endFighting(field: Field): void {
  for (const anchor of field.anchors.values())
    if (anchor.rows.filter((row) => stopFighting(field, row)).length > 0) wake(field, anchor);
}
