import RBush, { type BBox } from "rbush";
import type { Field } from "../../field/field.ts";
import { Anchor } from "../../field/movement/anchor.ts";
import type { Units } from "../../field/units/columns.ts";
import { troopOf } from "../../field/units/modifiers.ts";
import { liveRows, poseAt, recordAt } from "../../field/units/unit-table.ts";
import type { Troop } from "../../model/troops.ts";
import type { CombatMode } from "../../rules/order-table.ts";
import { REACH_SPREAD } from "./fighters.ts";

/** What a squad's orders and shape mean for a fight. */
export type Stance = {
  combatMode: CombatMode;
  /** Shields are up, and its members do not step out to meet the enemy. */
  wall: boolean;
  loose: boolean;
  mayFire: boolean;
  /** The enemy that it was sent against, and the one that it shoots at first. */
  target: Anchor | undefined;
  fireTarget: Anchor | undefined;
};

/** A squad for one step of combat: the box round its members, and the enemy squads that are near enough to matter. */
export type CombatSquad = BBox & {
  anchor: Anchor;
  rows: number[];
  stance: Stance;
  /** The largest among its members. A squad that may not shoot has no range. */
  radius: number;
  reach: number;
  range: number;
  enemies: CombatSquad[];
};

/** Metres beyond reach within which a unit goes for an enemy: in a charge, and when holding. */
export const SEEK = { charge: 12, hold: 4, march: 0, withdraw: 0 } as const;

/** Up to this many squads, the tree is a plain list and costs next to nothing to build. */
const NODE_SIZE = 64;

function boxOf({ x, y }: Units, rows: readonly number[]): BBox {
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const row of rows) {
    if (x[row] < minX) minX = x[row];
    if (x[row] > maxX) maxX = x[row];
    if (y[row] < minY) minY = y[row];
    if (y[row] > maxY) maxY = y[row];
  }
  return { minX, minY, maxX, maxY };
}

function combatSquadOf(field: Field, anchor: Anchor, rows: number[], stance: Stance): CombatSquad {
  const { minX, minY, maxX, maxY } = boxOf(field.units, rows);
  let [radius, reach, range] = [0, 0, 0];
  let troop: Troop | undefined;
  for (const row of rows) {
    radius = Math.max(radius, field.units.radius[row]);
    const record = recordAt(field, row);
    if (record.troop === troop?.name) continue;
    troop = troopOf(field, record);
    reach = Math.max(reach, troop.melee.reach * (1 + REACH_SPREAD));
    if (stance.mayFire) range = Math.max(range, troop.missile?.range ?? 0);
  }
  return { minX, minY, maxX, maxY, anchor, rows, stance, radius, reach, range, enemies: [] };
}

/** The square of the distance from a point to a squad's box. */
export function squaredGapTo(group: CombatSquad, x: number, y: number): number {
  const dx = Math.max(group.minX - x, 0, x - group.maxX);
  const dy = Math.max(group.minY - y, 0, y - group.maxY);
  return dx * dx + dy * dy;
}

const STANDS_ALONE: Stance = {
  combatMode: "hold",
  wall: false,
  loose: false,
  mayFire: true,
  target: undefined,
  fireTarget: undefined,
};

/** A unit with no squad fights where it stands, as a squad of one that has no flank. Its anchor is on no list. */
function loneUnits(field: Field): CombatSquad[] {
  return liveRows(field)
    .filter((row) => recordAt(field, row).squad === null)
    .map((row) => {
      const anchor = new Anchor("", -1, recordAt(field, row).side, poseAt(field, row));
      anchor.facesOut = true;
      return combatSquadOf(field, anchor, [row], STANDS_ALONE);
    });
}

/** Every squad that has members in its ranks. One with no place, such as a companion who stays back, is out of it. */
export function listCombatSquads(field: Field, stanceOf: (anchor: Anchor) => Stance): CombatSquad[] {
  const { place } = field.units;
  const groups: CombatSquad[] = [];
  let members = 0;
  for (const anchor of field.anchors.values()) {
    members += anchor.rows.length;
    const rows = anchor.rows.filter((row) => place[row] >= 0);
    if (rows.length > 0) groups.push(combatSquadOf(field, anchor, rows, stanceOf(anchor)));
  }
  if (members < field.rows.size) for (const lone of loneUnits(field)) groups.push(lone);
  const widest = groups.reduce((most, { radius }) => Math.max(most, radius), 0);
  const tree = new RBush<CombatSquad>(NODE_SIZE).load(groups);
  for (const group of groups) {
    const { stance, anchor, minX, minY, maxX, maxY } = group;
    const range = Math.max(group.radius + group.reach + widest + SEEK[stance.combatMode], group.range);
    group.enemies = tree
      .search({ minX: minX - range, minY: minY - range, maxX: maxX + range, maxY: maxY + range })
      .filter((other) => field.relations.areEnemies(other.anchor.side, anchor.side));
    // With the nearest first, the search for a foe can pass over most of the others.
    const [x, y] = [(minX + maxX) / 2, (minY + maxY) / 2];
    group.enemies.sort((a, b) => squaredGapTo(a, x, y) - squaredGapTo(b, x, y));
  }
  return groups;
}
