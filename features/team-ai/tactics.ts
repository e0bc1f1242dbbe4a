import type { Order } from "../../model/orders.ts";
import { advance, direction, distance, dot, type Vec } from "../../model/vec.ts";
import { nearestBy } from "../../rules/nearest.ts";

/** A squad, as far as tactics need to know it. `order` is the movement in force. */
export type AiSquad = Vec & {
  side: string;
  rides: boolean;
  /** Metres that it shoots, or 0. */
  range: number;
  id: string;
  facing: Vec;
  shape: string;
  /** A shape that it may take to brace. */
  wallShape: string | undefined;
  order: Order | null;
};

export type Situation = {
  troops: readonly AiSquad[];
  flags: readonly { at: Vec; owner: string | null }[];
  /** The enemy that a squad has chosen, and the metres that it has to walk or shoot: Infinity if it can do neither. */
  enemyOf(troop: AiSquad): { enemy: AiSquad; gap: number } | undefined;
  /** Metres that a squad has to walk to a point: Infinity if it cannot. */
  walk: (troop: AiSquad, to: Vec) => number;
  /** The squad of a side that goes for a flag. It is remembered, since every squad asks. */
  takers: Map<Vec, Map<string, AiSquad | undefined>>;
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

/** A walk of this many times the straight line is not worth a better range. */
const LONG_WAY_ROUND = 2;

/** Metres from a flag within which a squad is on it. */
const ON_FLAG = 3;

/** The cosine of the angle off its facing at which a standing squad turns to the enemy. */
const FLANKED = 0.7;

function nearest<Thing extends Vec>(
  things: Thing[],
  at: Vec,
  metresTo: (thing: Thing) => number,
): Thing | undefined {
  things.sort((a, b) => distance(a, at) - distance(b, at));
  return nearestBy(things, at, metresTo)?.thing;
}

/** The orders that a squad needs now, besides those that it has. */
export function tactics(troop: AiSquad, situation: Situation): Order[] {
  const chosen = situation.enemyOf(troop);
  if (!chosen) return [];
  const { enemy, gap } = chosen;
  const flag = gap > THREAT ? flagFor(troop, situation) : undefined;
  if (flag) return [...inShape(troop, marchingShape(troop)), ...takeFlag(troop, flag)];
  if (!situation.mayCharge && gap < CHARGE && !troop.order) return faceEnemy(troop, enemy);
  if (troop.range > 0) return skirmish(troop, enemy, situation);
  if (!situation.mayCharge) return doing(troop, "advance");
  if (troop.rides) return [...inShape(troop, marchingShape(troop)), ...doing(troop, "charge")];
  if (enemy.rides && enemy.range === 0 && gap < BRACE)
    return [...inShape(troop, troop.wallShape ?? troop.shape), ...doing(troop, "advance")];
  return gap < CHARGE
    ? doing(troop, "charge")
    : [...inShape(troop, marchingShape(troop)), ...doing(troop, "advance")];
}

/** A flag that the side lacks, and to which this is its nearest squad. Those that shoot go only if no others are left. */
function flagFor(troop: AiSquad, situation: Situation): Vec | undefined {
  const flags = situation.flags.filter(
    ({ at, owner }) => owner !== troop.side && takerOf(at, troop.side, situation) === troop,
  );
  return nearest(
    flags.map(({ at }) => at),
    troop,
    (at) => situation.walk(troop, at),
  );
}

function takerOf(flag: Vec, side: string, { troops, walk, takers }: Situation): AiSquad | undefined {
  const bySide = takers.get(flag) ?? new Map<string, AiSquad | undefined>();
  takers.set(flag, bySide);
  if (!bySide.has(side)) {
    const ours = troops.filter((troop) => troop.side === side);
    const nearestOf = (some: AiSquad[]): AiSquad | undefined =>
      nearest(some, flag, (troop) => walk(troop, flag));
    bySide.set(side, nearestOf(ours.filter(({ range }) => range === 0)) ?? nearestOf(ours));
  }
  return bySide.get(side);
}

function takeFlag(troop: AiSquad, flag: Vec): Order[] {
  const { order } = troop;
  const isOnItsWay = order?.type === "move" && distance(order.to, flag) === 0;
  return isOnItsWay || (!order && distance(troop, flag) < ON_FLAG) ? [] : [{ type: "move", to: flag }];
}

function skirmish(troop: AiSquad, enemy: AiSquad, { walk }: Situation): Order[] {
  const { range } = troop;
  const gap = distance(troop, enemy);
  if (gap > 1.5 * range) return doing(troop, "advance");
  if (gap > IN_RANGE * range) {
    const facing = direction(troop, enemy, troop.facing);
    const to = advance(enemy, facing, -CLOSE_RANGE * range);
    // With a wall in the way, an advance finds where to shoot from.
    if (walk(troop, to) > LONG_WAY_ROUND * distance(troop, to)) return doing(troop, "advance");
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

const faceEnemy = (troop: AiSquad, enemy: AiSquad): Order[] =>
  dot(troop.facing, direction(troop, enemy, troop.facing)) < FLANKED
    ? [{ type: "face", facing: "enemy" }]
    : [];
