import Flatbush from "flatbush";
import { groupBy } from "../../model/group-by.ts";
import { minBy } from "../../model/min-by.ts";
import { advance, direction, distance, type Vec } from "../../model/vec.ts";
import { RANGE_MARGIN, type EnemyAhead } from "../../rules/destinations.ts";
import { nearestBy } from "../../rules/nearest.ts";
import type { Field, SquadsBySide } from "../field.ts";
import { isPlainWay } from "../navigation/places.ts";
import { meanPosition, positionAt } from "../units/unit-table.ts";
import { facingOf, type Anchor } from "./anchor.ts";

/** Up to this many squads, the tree is a plain list and costs next to nothing to build. */
const NODE_SIZE = 32;

/** Squads of each side that are weighed against each other, where walls make the nearest no plain choice. */
const MOST_CONSIDERED = 64;

/** Of those, the nearest for which a place to shoot from is looked for. */
const MOST_AIMED_AT = 4;

/** A squad leaves its quarry for an enemy who is within this share of the way to it, less these metres. */
const RIVAL_SHARE = 0.7;
const RIVAL_METRES = 1;

function indexBySide({ anchors: all }: Field): SquadsBySide {
  const sides = groupBy(all.values(), ({ rows, side }) => (rows.length > 0 ? side : null));
  const squadsBySide: SquadsBySide = new Map();
  for (const [side, anchors] of sides) {
    const tree = new Flatbush(anchors.length, NODE_SIZE);
    for (const { x, y } of anchors) tree.add(x, y);
    tree.finish();
    squadsBySide.set(side, { anchors, tree });
  }
  return squadsBySide;
}

/** Enemy squads within some metres of a point in a straight line, the nearest first: at most `count` of each side. */
export function enemiesAround(
  field: Field,
  anchor: Anchor,
  at: Vec,
  count: number,
  within = Infinity,
): Anchor[] {
  const enemies: Anchor[] = [];
  for (const [side, { anchors, tree }] of (field.squadsBySide ??= indexBySide(field))) {
    if (!field.relations.areEnemies(side, anchor.side)) continue;
    for (const index of tree.neighbors(at.x, at.y, count, within)) enemies.push(anchors[index]);
  }
  return enemies.sort((a, b) => distance(at, a) - distance(at, b));
}

/** Metres that a squad would walk from a point to an enemy's centre; or shoot, if that is within its `range`. */
export function metresTo({ ground }: Field, anchor: Anchor, at: Vec, enemy: Vec, range: number): number {
  const straight = distance(at, enemy);
  if (straight <= range) return straight;
  // An enemy in a gap that is too narrow for the squad is fought from its mouth.
  const isInGap = !ground.isOpen && ground.clearance(enemy.x, enemy.y) < anchor.radius;
  const mouth = isInGap ? ground.nearestSpot(enemy, anchor.radius) : null;
  const goal = mouth && ground.isClear(mouth.x, mouth.y, enemy.x, enemy.y, 0.1) ? mouth : enemy;
  const walk = ground.walkingDistance(at, goal, anchor.radius) + distance(goal, enemy);
  if (walk < Infinity || range === 0) return walk;
  const stand = ground.nearestReachable(at, enemy, anchor.radius);
  const shot = distance(stand, enemy);
  return shot <= range ? ground.walkingDistance(at, stand, anchor.radius) + shot : Infinity;
}

/** An enemy squad, and `metresTo` it. */
export type NearEnemy = { enemy: Anchor; metres: number };

/** The enemy squad that is nearest by `metresTo` and within some metres, if the squad can get at any. */
export function nearestEnemy(
  field: Field,
  anchor: Anchor,
  at: Vec,
  range: number,
  within = Infinity,
): NearEnemy | undefined {
  const [first] = enemiesAround(field, anchor, at, 1, within);
  if (!first) return undefined;
  const metres = metresTo(field, anchor, at, first, range);
  if (metres === distance(at, first)) return { enemy: first, metres };
  const others = enemiesAround(field, anchor, at, MOST_CONSIDERED, Math.min(within, metres));
  const best = nearestBy(others, at, (enemy) =>
    enemy === first
      ? metres
      : metresTo(field, anchor, at, enemy, others.indexOf(enemy) < MOST_AIMED_AT ? range : 0),
  );
  return best && best.metres <= within ? { enemy: best.thing, metres: best.metres } : undefined;
}

/** The enemy that a squad should heed: the nearest that it can get at or, if there is none, the nearest of all. */
export const enemyToHeed = (field: Field, anchor: Anchor, range: number): Anchor | undefined =>
  nearestEnemy(field, anchor, anchor, range)?.enemy ?? enemiesAround(field, anchor, anchor, 1)[0];

/** The enemy that a squad goes for when it is given none. It keeps its last until that is out of reach, or another is much nearer. */
export function chooseQuarry(field: Field, anchor: Anchor, range: number): Anchor | undefined {
  const last = anchor.quarry === null ? undefined : enemyNamed(field, anchor.side, anchor.quarry);
  const metres = last?.rows.length ? metresTo(field, anchor, anchor, last, range) : Infinity;
  const rival = nearestEnemy(
    field,
    anchor,
    anchor,
    range,
    Math.max(0, RIVAL_SHARE * metres - RIVAL_METRES),
  )?.enemy;
  const quarry = rival ?? (metres < Infinity ? last : enemiesAround(field, anchor, anchor, 1)[0]);
  anchor.quarry = quarry?.id ?? null;
  return quarry;
}

/** The squad of that id, for as long as it is on the field and an enemy. */
export function enemyNamed(field: Field, side: string, squad: string): Anchor | undefined {
  const enemy = field.anchors.get(squad);
  return enemy && field.relations.areEnemies(enemy.side, side) ? enemy : undefined;
}

/** The way from a squad to its target's members, or its quarry's, and the metres along it to the first of them. */
export function enemyAhead(
  field: Field,
  anchor: Anchor,
  range: number,
  target?: string,
): EnemyAhead | undefined {
  const enemy =
    target === undefined ? chooseQuarry(field, anchor, range) : enemyNamed(field, anchor.side, target);
  if (!enemy) return undefined;
  const { rows, radius } = enemy;
  // A target may be waiting to spawn.
  if (rows.length === 0) return { facing: facingOf(anchor), metres: 0, toShoot: 0, radius };
  const { x, y } = field.units;
  const facing = direction(anchor, meanPosition(field, rows), facingOf(anchor));
  const reach = range - RANGE_MARGIN;
  let [metres, toShoot] = [Infinity, Infinity];
  for (const row of rows) {
    const [dx, dy] = [x[row] - anchor.x, y[row] - anchor.y];
    const along = dx * facing.x + dy * facing.y;
    const aside = Math.max(0, Math.abs(dx * facing.y - dy * facing.x) - anchor.extent.halfWidth);
    metres = Math.min(metres, along);
    if (aside < reach) toShoot = Math.min(toShoot, along - Math.sqrt(reach * reach - aside * aside));
  }
  return {
    facing,
    metres,
    toShoot,
    radius,
    behindWall: behindWall(field, anchor, rows, advance(anchor, facing, metres)),
  };
}

/** Where the nearest of an enemy's members stands, if a squad must go round a wall to it and can. */
function behindWall(field: Field, anchor: Anchor, rows: number[], front: Vec): Vec | undefined {
  const { ground } = field;
  if (ground.isOpen) return undefined;
  const at = minBy(
    rows.map((row) => positionAt(field, row)),
    (member) => distance(member, front),
  );
  const isInSight =
    isPlainWay(ground, anchor, at, anchor.radius) && isPlainWay(ground, anchor, front, anchor.radius);
  return isInSight || !ground.canReach(anchor, at, anchor.radius) ? undefined : at;
}
