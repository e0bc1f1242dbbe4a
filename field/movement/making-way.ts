import { add, distance, toOffset, type Vec } from "../../model/vec.ts";
import { gapAlong, type Footprint } from "../../rules/footprint.ts";
import { pack, unpack } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { FAR } from "../navigation/ground.ts";
import { MoveOverride } from "../units/columns.ts";
import { positionAt } from "../units/unit-table.ts";
import { facingOf, halfWidthOf, poseOf, setOffsets, type Anchor } from "./anchor.ts";
import { BERTH, inTheWay } from "./bystanders.ts";
import { footprintAt } from "./claims.ts";
import { enemiesAround } from "./enemies.ts";
import { pathAhead, standAndReform } from "./march.ts";
import { barrierOf, isHeld, isLost } from "./progress.ts";
import { project } from "./projection.ts";
import { wayThrough, type Comer } from "./queues.ts";
import { sendToSlots } from "./slots.ts";

/** Metres between centres within which an enemy keeps a squad at its post. */
const THREAT = 20;

/** The most places that are tried for ground to stand aside on, and the metres between them. */
const TRIES = 600;
const STRIDE = 1.5;

/** Metres further that a squad would go to keep off one ally's path. */
const WORTH_OF_A_PATH = 5;

/**
 * Has the members of idle squads stand aside from a narrows that allies need, and go back afterwards. Such a squad's
 * centre stays where it is: it has no order, and only its slots move.
 */
export function makeWay(field: Field, comers: Comer[]): void {
  const ways = comers
    .filter(({ anchor }) => !isHeld(field, anchor))
    .map((comer) => ({ comer, way: wayThrough(comer) }));
  for (const anchor of field.anchors.values()) {
    if (!anchor.standsAside) continue;
    const post = footprintAt(anchor, poseOf(anchor));
    const isNeeded = ways.some(
      ({ comer, way }) =>
        field.relations.areAllies(comer.anchor.side, anchor.side) && comesWithin(way, post, BERTH),
    );
    if (!isNeeded || isThreatened(field, anchor)) standAndReform(field, anchor, poseOf(anchor));
  }
  const barred = new Map<Anchor, Anchor[]>();
  for (const { comer, way } of ways)
    for (const { anchor } of inTheWay(field, comer.anchor, way, comer.anchor.radius))
      if (field.relations.areAllies(comer.anchor.side, anchor.side))
        barred.set(anchor, [...(barred.get(anchor) ?? []), comer.anchor]);
  for (const [anchor, allies] of barred) {
    // One squad whose members are no larger than its own gets by between its files.
    const mustMove = allies.some((ally) => ally !== allies[0] || ally.radius > anchor.radius);
    if (mustMove && isFreeToMove(field, anchor)) standAside(field, anchor, allies);
  }
}

/** Whether any who are on their way to stand aside have yet to leave an ally's narrows. */
export function isStillIn(field: Field, { rows, side, radius }: Anchor, comer: Comer): boolean {
  if (!field.relations.areAllies(side, comer.anchor.side)) return false;
  const { shouldMove, override } = field.units;
  const way = wayThrough(comer);
  const within = comer.narrows.width / 2 + radius;
  return rows.some(
    (row) =>
      shouldMove[row] &&
      override[row] === MoveOverride.none &&
      !isLost(field, row) &&
      way.some((at) => distance(at, positionAt(field, row)) < within),
  );
}

const comesWithin = (path: Vec[], print: Footprint, metres: number): boolean =>
  path.some((at, index) => index > 0 && gapAlong(print, path[index - 1], at) < metres);

const isThreatened = (field: Field, anchor: Anchor): boolean =>
  enemiesAround(field, anchor, anchor, 1, THREAT).length > 0;

const isFreeToMove = (field: Field, anchor: Anchor): boolean =>
  !(anchor.route ?? anchor.following ?? barrierOf(field, anchor)) &&
  !anchor.standsAside &&
  anchor.rows.some((row) => field.units.override[row] === MoveOverride.none) &&
  !isThreatened(field, anchor);

function standAside(field: Field, anchor: Anchor, allies: Anchor[]): void {
  const at = groundAside(field, anchor, allies);
  if (!at) return;
  const pose = { at, facing: facingOf(anchor) };
  const shift = toOffset(poseOf(anchor), at);
  const { offsets } = project(field.ground, pose, anchor);
  setOffsets(anchor, pack(unpack(offsets).map((offset) => add(offset, shift))));
  anchor.standsAside = true;
  field.claims.set(anchor, footprintAt(anchor, pose));
  sendToSlots(field, anchor);
  field.reports.push({ type: "turned", squad: anchor.id });
}

/** Free ground nearby with room for a squad's shape, on as few of some allies' paths as may be, and not on all. */
function groundAside({ ground, claims }: Field, anchor: Anchor, allies: Anchor[]): Vec | undefined {
  const paths = allies.map(pathAhead);
  let best: Vec | undefined;
  let least = Infinity;
  let tries = TRIES;
  for (const at of ground.spotsAround(anchor, anchor.radius, STRIDE)) {
    if (tries-- === 0 || distance(at, anchor) > least) break;
    const print = footprintAt(anchor, { at, facing: facingOf(anchor) });
    if (ground.clearance(at.x, at.y) < Math.min(print.halfDepth, FAR)) continue;
    const crossed = allies.filter((ally, index) => comesWithin(paths[index], print, halfWidthOf(ally)));
    // It does not go back through the queue.
    const isInQueue = crossed.some((ally) => distance(ally, at) < distance(ally, anchor));
    const cost = distance(at, anchor) + WORTH_OF_A_PATH * crossed.length;
    if (cost < least && crossed.length < allies.length && !isInQueue && claims.on(anchor, print).length === 0)
      [best, least] = [at, cost];
  }
  return best;
}
