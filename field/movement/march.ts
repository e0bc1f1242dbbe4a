import { direction, distance, type Pose, type Vec } from "../../model/vec.ts";
import { extentOf } from "../../rules/offsets.ts";
import { pathLength } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import type { FoundPath } from "../navigation/ground.ts";
import { isInWorld } from "../navigation/wall-source.ts";
import {
  centreOf,
  facingOf,
  poseOf,
  setOffsets,
  stoppingSpeed,
  type Anchor,
  type Destination,
  type March,
} from "./anchor.ts";
import { footprintAt, type Lattices } from "./claims.ts";
import { buildCorridor, Lane, trackAlong } from "./corridor.ts";
import { setPace } from "./pace.ts";
import { reachOf } from "./projection.ts";
import { wake } from "./sleep.ts";
import { sendToSlots, standAt, turnTo } from "./slots.ts";

/** Metres. A squad makes a move shorter than this, or than its own width, without turning to face the way. */
const SHORT_MOVE = 6;

/** Search steps that are worth as much as building a metre of corridor, and as assigning slots after a turn. */
const STEPS_PER_METRE = 25;
const STEPS_PER_TURN = 400;
const STEPS_PER_MEMBER = 30;

const lane = new Lane();

/** Sends an anchor on its way, in place of any march that it is on. */
export function beginMarch(field: Field, anchor: Anchor, ordered: Destination): void {
  const { to, facing } = ordered;
  const wasBent = anchor.march?.stage === "marching" && anchor.march.corridor !== null;
  anchor.speed = 0;
  anchor.march = {
    ordered,
    wanted: to,
    to,
    facing,
    stage: "searching",
    path: [],
    fallsShort: false,
    corridor: null,
    along: 0,
    end: 0,
    pace: 0,
    leastGap: Infinity,
    waited: 0,
    stood: 0,
  };
  if (wasBent) standAndReform(field, anchor, poseOf(anchor));
  for (const row of anchor.rows) field.units.stalled[row] = 0;
  field.claims.set(anchor, null);
  field.squadSearches.ask(anchor.id, centreOf(anchor), to, anchor.radius);
  wake(field, anchor);
}

/** Ends any march where the anchor stands. */
export function halt(field: Field, anchor: Anchor): void {
  const { march } = anchor;
  if (!march) return;
  anchor.march = null;
  field.squadSearches.cancel(anchor.id);
  (march.corridor ? standAndReform : standAt)(field, anchor, poseOf(anchor));
}

/** Pivots an anchor at rest. On the march, it sets the facing on arrival. */
export function face(field: Field, anchor: Anchor, facing: Vec): void {
  const { march } = anchor;
  if (march) [march.facing, march.ordered] = [facing, { ...march.ordered, facing }];
  if (!march || march.stage === "settling") standAt(field, anchor, { at: centreOf(anchor), facing });
}

/** Where a path leaves a squad that was asked to end with this facing, or with none. */
export function endOf(anchor: Anchor, path: Vec[], facing: Vec | null): Pose {
  const at = path[path.length - 1];
  const from = path.findLast((point) => distance(point, at) > 0.1) ?? at;
  return { at, facing: facing ?? direction(from, at, facingOf(anchor)) };
}

/** Takes the result of an anchor's search, and sets out. Returns the search steps that this work was worth. */
export function takePath(
  field: Field,
  anchor: Anchor,
  march: March,
  { points, reached }: FoundPath,
  lattices: Lattices,
): number {
  const { ground, claims } = field;
  const end = endOf(anchor, points, march.facing);
  march.facing = end.facing;
  if (march.stage === "searching") {
    march.fallsShort = !reached;
    march.wanted = end.at;
    if (march.ordered.gait === "march" && !claims.isFree(anchor, end)) {
      march.to = claims.beside(ground, anchor, end, lattices);
      march.stage = "searchingBeside";
      claims.set(anchor, footprintAt(anchor, { at: march.to, facing: end.facing }));
      field.squadSearches.ask(anchor.id, centreOf(anchor), march.to, anchor.radius);
      return 0;
    }
  }
  march.to = end.at;
  march.path = points;
  if (march.ordered.gait === "march") claims.set(anchor, footprintAt(anchor, end));
  const reported = field.reports.length;
  setOut(field, anchor, march, end);
  const hasTurned = field.reports.length > reported;
  return (
    (march.corridor?.length ?? 0) * STEPS_PER_METRE +
    (hasTurned ? STEPS_PER_TURN + anchor.rows.length * STEPS_PER_MEMBER : 0)
  );
}

function setOut(field: Field, anchor: Anchor, march: March, end: Pose): void {
  const extent = extentOf(anchor.layout);
  const span = pathLength(march.path);
  const keepsFacing =
    march.ordered.gait === "backStep" || span < Math.max(SHORT_MOVE, Math.min(2 * extent.halfWidth, 30));
  march.stage = "marching";
  if (hasClearStraightPath(field, anchor, march.path)) {
    const travel = direction(centreOf(anchor), end.at, end.facing);
    march.end = distance(centreOf(anchor), end.at);
    anchor.travelX = travel.x;
    anchor.travelY = travel.y;
    turnTo(field, anchor, keepsFacing ? end.facing : travel);
  } else if (!keepsFacing) {
    const corridor = (march.corridor = buildCorridor(field.ground, march.path, extent, anchor.radius));
    march.along = Math.max(corridor.start, extent.rear);
    march.end = corridor.goal;
    lane.at(corridor, march.along);
    turnTo(field, anchor, { x: lane.headingX, y: lane.headingY });
    const { x, y, along } = field.units;
    for (const row of anchor.rows) along[row] = trackAlong(corridor, corridor.start, x[row], y[row]);
  }
  // Otherwise the end is 0: the slots go straight to the goal, and each member finds its own way.
  setOffsets(anchor, anchor.layout);
  sendToSlots(field, anchor);
  setPace(field, anchor, march);
}

/** Whether the whole shape can go straight along a path without coming near a wall. */
function hasClearStraightPath({ ground }: Field, anchor: Anchor, path: Vec[]): boolean {
  const [from, to] = path;
  const reach = reachOf(anchor);
  if (ground.isOpen) return path.every((at) => isInWorld(Math.abs(at.x) + reach, Math.abs(at.y) + reach));
  return (
    path.length === 2 &&
    ground.clearance(from.x, from.y) > reach &&
    ground.clearance(to.x, to.y) > reach &&
    ground.isClear(from.x, from.y, to.x, to.y, reach)
  );
}

/** Plans a straight march again if the shape has since grown too large for it: a rigid squad looks for no wall. */
export function replanIfOutgrown(field: Field, anchor: Anchor): void {
  const { march } = anchor;
  const isStraight = march?.stage === "marching" && !march.corridor && march.end > 0;
  if (isStraight && !hasClearStraightPath(field, anchor, [centreOf(anchor), march.to]))
    beginMarch(field, anchor, march.ordered);
}

/** The part of its path that an anchor has yet to march. */
export function pathAhead(anchor: Anchor): Vec[] {
  const { march } = anchor;
  if (march?.stage !== "marching") return [];
  const { corridor } = march;
  if (!corridor) return [centreOf(anchor), { ...march.to }];
  const points: Vec[] = [];
  for (let along = march.along; along < corridor.goal; along += 2) {
    lane.at(corridor, along);
    points.push({ x: lane.x, y: lane.y });
  }
  return [...points, { ...march.to }];
}

/** Moves a marching anchor on by one step. */
export function advanceAnchor({ seconds }: Field, anchor: Anchor, march: March): void {
  const left = Math.max(0, march.end - march.along);
  if (!anchor.walks) anchor.speed = Math.min(anchor.speed, stoppingSpeed(left + 0.1));
  if (anchor.speed * seconds > left) anchor.speed = left / seconds;
  const step = anchor.speed * seconds;
  march.along = step >= left - 1e-9 ? Math.max(march.end, march.along) : march.along + step;
  if (march.corridor) {
    lane.at(march.corridor, march.along);
    anchor.x = lane.x;
    anchor.y = lane.y;
    anchor.facingX = anchor.travelX = lane.headingX;
    anchor.facingY = anchor.travelY = lane.headingY;
  } else {
    anchor.x += anchor.travelX * step;
    anchor.y += anchor.travelY * step;
  }
}

/** Once an anchor, or the head of its column, is at the end of its way, lays its slots at the goal. */
export function settleIfThere(field: Field, anchor: Anchor, march: March): void {
  const { corridor, facing } = march;
  if (march.along < march.end && !(corridor && march.along + anchor.extent.front > corridor.length)) return;
  const pose = { at: march.to, facing: facing ?? facingOf(anchor) };
  const allyHasGone =
    distance(march.wanted, march.to) > 1 && field.claims.isFree(anchor, { ...pose, at: march.wanted });
  if (allyHasGone) return beginMarch(field, anchor, { ...march.ordered, facing: pose.facing });
  march.stage = "settling";
  march.waited = 0;
  (corridor || march.end === 0 ? standAndReform : standAt)(field, anchor, pose);
}

/** Slots that were combatMode along a corridor, or that jump, are no longer where their holders are. */
export function standAndReform(field: Field, anchor: Anchor, pose: Pose): void {
  standAt(field, anchor, pose);
  field.reports.push({ type: "turned", squad: anchor.id });
}
