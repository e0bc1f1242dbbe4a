import type { Destination } from "../model/orders.ts";
import type { Figures } from "../model/settings.ts";
import { shoots, type TroopClass } from "../model/troops.ts";
import { advance, direction, distance, type Pose, type Vec } from "../model/vec.ts";
import type { Control } from "./control.ts";
import type { Extent } from "./offsets.ts";
import type { ShapeChoice } from "./shape-choice.ts";

/** A squad, as an order sees it. */
export type OrderedSquad = {
  readonly figures: Figures;
  readonly troop: TroopClass;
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
  /** The way to the nearest enemy squad's members, and the metres along it to the first of them. */
  enemyAhead(): { facing: Vec; metres: number } | undefined;
  /** Where the unit that it follows stands. */
  captain(): Pose | undefined;
};

export function behindCaptain(squad: OrderedSquad): Destination | undefined {
  const captain = squad.captain();
  if (!captain) return undefined;
  const behind = squad.figures.followGap + squad.extent.front;
  // If the captain stands inside the squad, it steps back behind them. Otherwise it heads for them.
  const isAmongThem = distance(squad.centre, captain.at) < behind;
  const facing = isAmongThem ? captain.facing : direction(squad.centre, captain.at, captain.facing);
  return {
    to: advance(captain.at, facing, -behind),
    facing,
    speed: Infinity,
    gait: isAmongThem ? "backStep" : "run",
  };
}

/** `gap` is the metres to leave between the front rank and the enemy. */
export function upToEnemy(
  squad: OrderedSquad,
  gap: number,
  gait: Destination["gait"],
): Destination | undefined {
  const enemy = squad.enemyAhead();
  if (!enemy) return undefined;
  const { facing, metres } = enemy;
  return {
    to: advance(squad.centre, facing, Math.max(0, metres - gap - squad.extent.front)),
    facing,
    speed: Infinity,
    gait,
  };
}

/** With a back step, the squad goes on facing the enemy. */
export function awayFromEnemy(squad: OrderedSquad, metres: number, gait: Destination["gait"]): Destination {
  const toward = squad.towardEnemy();
  return {
    to: advance(squad.centre, toward, -metres),
    facing: gait === "backStep" ? toward : null,
    speed: Infinity,
    gait,
  };
}

/** Troops that shoot stop where their rear rank is in range. */
export const advanceGapOf = ({ troop, figures, extent }: OrderedSquad): number =>
  Math.max(figures.advanceGap, shoots(troop) ? figures.missileRange - extent.front - extent.rear - 1 : 0);
