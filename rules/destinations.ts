import type { Destination, Order } from "../model/orders.ts";
import type { Figures } from "../model/settings.ts";
import type { Troop } from "../model/troops.ts";
import { advance, type Pose, type Vec } from "../model/vec.ts";
import type { Control } from "./control.ts";
import type { Extent } from "./offsets.ts";
import type { ShapeChoice } from "./shape-choice.ts";

/** The way to an enemy squad's members, the metres along it to the first of them, and the radius of the widest. */
export type EnemyAhead = {
  facing: Vec;
  metres: number;
  radius: number;
  /** Metres along it to where the front rank first has one of them in range, allowing for those who stand to one side. */
  toShoot: number;
  /** Where it is, if there is a wall in between and a way round that. */
  behindWall?: Vec;
};

/** A unit that is followed, the metres that the squad's centre keeps behind it, and whether it is nearer than that now. */
export type Captain = Pose & { behind: number; isAmongThem: boolean };

/** A squad, as an order sees it. */
export type OrderedSquad = {
  readonly figures: Figures;
  readonly troop: Troop;
  readonly centre: Vec;
  readonly facing: Vec;
  /** Of its shape, and of its widest member. */
  readonly extent: Extent;
  readonly radius: number;
  /** The facing that it has, or will have when it arrives. */
  readonly finalFacing: Vec | null;
  readonly shape: ShapeChoice;
  /** Whether its members have changed since its shape was laid out. */
  readonly hasGaps: boolean;
  readonly control: Control;
  /** The unit vector toward the nearest enemy squad, or its own facing if there is none. */
  towardEnemy(): Vec;
  /** The place, up to some metres off, that takes it furthest from that squad. */
  awayFromEnemy(metres: number): Vec;
  /** Its target, or the enemy squad that it chooses. */
  enemyAhead(target?: string): EnemyAhead | undefined;
  /** The unit that an order has it follow, unless that is gone. */
  captain(order: Order & { type: "follow" }): Captain | undefined;
  /** Whether nothing but trees is in its way for some metres along a unit vector. */
  canWalkAhead(way: Vec, metres: number): boolean;
};

/** Metres left between the bodies of a front rank and of the enemy. */
const BODY_GAP = 0.2;

/** If the captain stands inside the squad, it steps back behind them. Otherwise it heads for them. */
export function behindCaptain(
  squad: OrderedSquad,
  order: Order & { type: "follow" },
): Destination | undefined {
  const captain = squad.captain(order);
  if (!captain) return undefined;
  const { at, facing, behind, isAmongThem } = captain;
  return isAmongThem
    ? { to: advance(at, facing, -behind), facing, speed: Infinity, gait: "backStep" }
    : { to: at, facing: null, speed: Infinity, gait: "follow", behind };
}

/** `wanted` is the metres to leave between the front rank's centres and the enemy's, if their bodies allow it. */
export function upToEnemy(
  squad: OrderedSquad,
  target: string | undefined,
  wanted: number,
  gait: Destination["gait"],
): Destination | undefined {
  const enemy = squad.enemyAhead(target);
  if (!enemy) return undefined;
  const { facing, metres } = enemy;
  const shootsOver = gait === "pursue" && squad.troop.missile;
  if (enemy.behindWall && !(shootsOver && squad.canWalkAhead(facing, metres - wanted - squad.extent.front)))
    return { to: enemy.behindWall, facing: null, speed: Infinity, gait };
  const least = squad.radius + enemy.radius + BODY_GAP;
  const toGo = Math.max(
    metres - Math.max(wanted, least),
    shootsOver ? Math.min(enemy.toShoot, metres - Math.max(least, squad.figures.advanceGap)) : 0,
  );
  return {
    to: advance(squad.centre, facing, Math.max(0, toGo - squad.extent.front)),
    facing,
    speed: Infinity,
    gait,
  };
}

/** With a back step, the squad goes on facing the enemy. */
export function awayFromEnemy(squad: OrderedSquad, metres: number, gait: Destination["gait"]): Destination {
  const toward = squad.towardEnemy();
  return {
    to: squad.awayFromEnemy(metres),
    facing: gait === "backStep" ? toward : null,
    speed: Infinity,
    gait,
  };
}

/** Metres between front ranks at which an enemy who holds does not step out to fight. */
const STAND_OFF = 7;

/** Metres within its range that a front rank keeps, since members stop a little short and their targets stand to one side. */
export const RANGE_MARGIN = 0.5;

/** Troops that shoot stop where their rear rank is in range or, if that would start a melee, where their front rank is. */
export function advanceGapOf({ troop, figures, extent }: OrderedSquad): number {
  const range = troop.missile?.range ?? 0;
  const forRearRank = range - extent.front - extent.rear - 1;
  return Math.max(figures.advanceGap, forRearRank, Math.min(STAND_OFF, range - RANGE_MARGIN));
}

/** Metres by which an enemy may draw back from where an advance has left a squad, and still be well in range. */
export const rangeToSpare = (squad: OrderedSquad): number =>
  squad.troop.missile
    ? Math.max(RANGE_MARGIN, squad.troop.missile.range - advanceGapOf(squad)) / 2
    : Infinity;
