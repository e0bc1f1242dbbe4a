import type { Order } from "../model/orders.ts";
import { rides, shoots, type TroopClass } from "../model/troops.ts";
import { direction, distance, dot, type Vec } from "../model/vec.ts";

/** A squad, as far as tactics need to know it. `order` is the movement in force. */
export type Troop = {
  side: string;
  class: TroopClass;
  at: Vec;
  facing: Vec;
  shape: string;
  order: Order | null;
};

export type Situation = {
  troops: readonly Troop[];
  flags: readonly { at: Vec; owner: string | null }[];
  missileRange: number;
  /** False where the host runs combat, so that troops stop at arm's length and do not press into the enemy. */
  mayCharge: boolean;
};

/** Metres between squads' centres within which troops on foot charge, and brace against riders. */
const CHARGE = 16;
const BRACE = 30;

/** Metres within which an enemy matters more than a flag, and from which horse archers draw off. */
const THREAT = 20;

/** Metres from a flag within which a squad is on it. */
const ON_FLAG = 3;

/** The cosine of the angle off its facing at which a standing squad turns to the enemy. */
const FLANKED = 0.7;

function nearest(troops: readonly Troop[], at: Vec, counts: (troop: Troop) => boolean): Troop | undefined {
  let best: Troop | undefined;
  let least = Infinity;
  for (const troop of troops) {
    const gap = distance(troop.at, at);
    if (gap < least && counts(troop)) [best, least] = [troop, gap];
  }
  return best;
}

/** The orders that a squad needs now, besides those that it has. */
export function tactics(troop: Troop, situation: Situation): Order[] {
  const enemy = nearest(situation.troops, troop.at, ({ side }) => side !== troop.side);
  if (!enemy) return [];
  const gap = distance(troop.at, enemy.at);
  const flag = gap > THREAT ? flagFor(troop, situation) : undefined;
  if (flag) return [...inShape(troop, marchingShape(troop)), ...takeFlag(troop, flag)];
  if (!situation.mayCharge && gap < CHARGE && !troop.order) return faceEnemy(troop, enemy);
  if (shoots(troop.class)) return skirmish(troop, enemy, situation.missileRange);
  if (!situation.mayCharge) return doing(troop, "advance");
  if (rides(troop.class)) return [...inShape(troop, "wedge"), ...doing(troop, "charge")];
  if (enemy.class === "cavalry" && gap < BRACE)
    return [...inShape(troop, "shieldWall"), ...doing(troop, "advance")];
  return gap < CHARGE ? doing(troop, "charge") : [...inShape(troop, "line"), ...doing(troop, "advance")];
}

/** A flag that the side lacks, and to which this is its nearest squad of those that fight hand to hand. */
const flagFor = (troop: Troop, { flags, troops }: Situation): Vec | undefined =>
  flags.find(
    ({ at, owner }) =>
      owner !== troop.side &&
      nearest(troops, at, (other) => other.side === troop.side && !shoots(other.class)) === troop,
  )?.at;

function takeFlag({ at, order }: Troop, flag: Vec): Order[] {
  const isOnItsWay = order?.type === "move" && distance(order.to, flag) === 0;
  return isOnItsWay || (!order && distance(at, flag) < ON_FLAG) ? [] : [{ type: "move", to: flag }];
}

function skirmish(troop: Troop, enemy: Troop, range: number): Order[] {
  const gap = distance(troop.at, enemy.at);
  if (gap > range) return doing(troop, "advance");
  if (rides(troop.class) && !rides(enemy.class) && gap < THREAT) return doing(troop, "fallBack");
  return troop.order ? [] : faceEnemy(troop, enemy);
}

const marchingShape = (troop: Troop): string => (rides(troop.class) ? "wedge" : "line");

const inShape = (troop: Troop, shape: string): Order[] =>
  troop.shape === shape ? [] : [{ type: "shape", shape }];

const doing = (troop: Troop, type: "advance" | "charge" | "fallBack"): Order[] =>
  troop.order?.type === type ? [] : [{ type }];

const faceEnemy = ({ at, facing }: Troop, enemy: Troop): Order[] =>
  dot(facing, direction(at, enemy.at, facing)) < FLANKED ? [{ type: "face", facing: "enemy" }] : [];
