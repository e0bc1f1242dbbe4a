import type { Order } from "../../model/orders.ts";
import { advance, direction, distance, dot, type Vec } from "../../model/vec.ts";

/** A squad, as far as tactics need to know it. `order` is the movement in force. */
export type AiSquad = {
  side: string;
  rides: boolean;
  /** Metres that it shoots, or 0. */
  range: number;
  at: Vec;
  facing: Vec;
  shape: string;
  /** A shape that it may take to brace. */
  wallShape: string | undefined;
  order: Order | null;
};

export type Situation = {
  troops: readonly AiSquad[];
  flags: readonly { at: Vec; owner: string | null }[];
  areEnemies(a: string, b: string): boolean;
  /** False where the host runs combat, so that troops stop short and do not press into the enemy. */
  mayCharge: boolean;
};

/** Metres between squads' centres within which troops on foot charge, and brace against riders. */
const CHARGE = 16;
const BRACE = 30;

/** Metres within which an enemy matters more than a flag, and from which horse archers fall back. */
const THREAT = 20;

/** The share of missile range at which a whole squad can shoot, and the share that it marches for. */
const IN_RANGE = 0.8;
const CLOSE_RANGE = 0.65;

/** Metres from a flag within which a squad is on it. */
const ON_FLAG = 3;

/** The cosine of the angle off its facing at which a standing squad turns to the enemy. */
const FLANKED = 0.7;

function nearest<Thing extends { at: Vec }>(
  things: readonly Thing[],
  at: Vec,
  counts: (thing: Thing) => boolean,
): Thing | undefined {
  let best: Thing | undefined;
  let least = Infinity;
  for (const thing of things) {
    const gap = distance(thing.at, at);
    if (gap < least && counts(thing)) [best, least] = [thing, gap];
  }
  return best;
}

/** The orders that a squad needs now, besides those that it has. */
export function tactics(troop: AiSquad, situation: Situation): Order[] {
  const enemy = nearest(situation.troops, troop.at, ({ side }) => situation.areEnemies(side, troop.side));
  if (!enemy) return [];
  const gap = distance(troop.at, enemy.at);
  const flag = gap > THREAT ? flagFor(troop, situation) : undefined;
  if (flag) return [...inShape(troop, marchingShape(troop)), ...takeFlag(troop, flag)];
  if (!situation.mayCharge && gap < CHARGE && !troop.order) return faceEnemy(troop, enemy);
  if (troop.range > 0) return skirmish(troop, enemy);
  if (!situation.mayCharge) return doing(troop, "advance");
  if (troop.rides) return [...inShape(troop, marchingShape(troop)), ...doing(troop, "charge")];
  if (enemy.rides && enemy.range === 0 && gap < BRACE)
    return [...inShape(troop, troop.wallShape ?? troop.shape), ...doing(troop, "advance")];
  return gap < CHARGE
    ? doing(troop, "charge")
    : [...inShape(troop, marchingShape(troop)), ...doing(troop, "advance")];
}

/** A flag that the side lacks, and to which this is its nearest squad. Those that shoot go only if no others are left. */
function flagFor(troop: AiSquad, { flags, troops }: Situation): Vec | undefined {
  const isOurs = ({ side }: AiSquad): boolean => side === troop.side;
  const goesTo = (at: Vec): AiSquad | undefined =>
    nearest(troops, at, (other) => isOurs(other) && other.range === 0) ?? nearest(troops, at, isOurs);
  return nearest(flags, troop.at, ({ at, owner }) => owner !== troop.side && goesTo(at) === troop)?.at;
}

function takeFlag({ at, order }: AiSquad, flag: Vec): Order[] {
  const isOnItsWay = order?.type === "move" && distance(order.to, flag) === 0;
  return isOnItsWay || (!order && distance(at, flag) < ON_FLAG) ? [] : [{ type: "move", to: flag }];
}

function skirmish(troop: AiSquad, enemy: AiSquad): Order[] {
  const { range } = troop;
  const gap = distance(troop.at, enemy.at);
  if (gap > 1.5 * range) return doing(troop, "advance");
  if (gap > IN_RANGE * range) {
    const facing = direction(troop.at, enemy.at, troop.facing);
    const to = advance(enemy.at, facing, -CLOSE_RANGE * range);
    return troop.order?.type === "move" ? [] : [{ type: "move", to, facing }];
  }
  if (troop.rides && !enemy.rides && gap < THREAT) return doing(troop, "fallBack");
  return troop.order ? [{ type: "stop" }] : faceEnemy(troop, enemy);
}

const marchingShape = (troop: AiSquad): string => (troop.rides ? "wedge" : "line");

const inShape = (troop: AiSquad, shape: string): Order[] =>
  troop.shape === shape ? [] : [{ type: "shape", shape }];

const doing = (troop: AiSquad, type: "advance" | "charge" | "fallBack"): Order[] =>
  troop.order?.type === type ? [] : [{ type }];

const faceEnemy = ({ at, facing }: AiSquad, enemy: AiSquad): Order[] =>
  dot(facing, direction(at, enemy.at, facing)) < FLANKED ? [{ type: "face", facing: "enemy" }] : [];
