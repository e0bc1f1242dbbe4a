import { assertDefined } from "../../model/assert.ts";
import {
  clamp,
  direction,
  distance,
  dot,
  length,
  mean,
  subtract,
  type Pose,
  type Vec,
} from "../../model/vec.ts";
import { extentOf } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { halfWidthOf, type Anchor, type Following, type March } from "./anchor.ts";
import { bypass } from "./bystanders.ts";
import { footprintAt } from "./claims.ts";
import { Lane, leastWidth, type Corridor } from "./corridor.ts";
import { cutTurns, layCorridor } from "./lay-corridor.ts";

/** Seconds for which a captain must keep to one spot before those who follow come to rest. */
const STILL_SECONDS = 1;

/** Seconds of a captain's going by which a corridor runs on past them, to last until it is laid again. */
const OVERRUN_SECONDS = 0.3;

/** A corridor is laid again once the captain is off its end by this share of its length. */
const OUTDATED = 0.02;

/** Metres a second that a squad adds for each metre that it is too far behind. */
const GAIN = 1;

/** Metres ahead at which a march ends for as long as the captain goes on. No mover brakes for that. */
const OPEN_END = 1000;

/** Metres by which a squad may have come too near its captain and stay there. */
const OVERSHOOT = 1;

const lane = new Lane();

export const isStill = ({ stood }: Following): boolean => stood >= STILL_SECONDS;

function poseAlong(corridor: Corridor, along: number): Pose {
  lane.at(corridor, along);
  return { at: { x: lane.x, y: lane.y }, facing: { x: lane.headingX, y: lane.headingY } };
}

/** Points about a metre apart, from one place on a corridor up to another. */
function pointsAlong(corridor: Corridor, from: number, to: number): Vec[] {
  const count = Math.ceil(to - from);
  return Array.from(
    { length: count },
    (_, index) => poseAlong(corridor, from + ((to - from) * index) / count).at,
  );
}

/** Metres from an anchor to its captain, by way of its corridor. */
export function metresToGo({ along }: March, corridor: Corridor, captain: Vec): number {
  const { at, facing } = poseAlong(corridor, corridor.goal);
  const beyond = subtract(captain, at);
  return corridor.goal - along + Math.sign(dot(beyond, facing)) * length(beyond.x, beyond.y);
}

/** The places by which a squad can go on from the end of its path to its captain, if it can. */
function linkTo({ ground }: Field, { radius }: Anchor, from: Vec, captain: Vec): Vec[] | undefined {
  const to = ground.nearestSpot(captain, radius);
  if (!to) return undefined;
  const isClear = (a: Vec, b: Vec): boolean => ground.isClear(a.x, a.y, b.x, b.y, 0.9 * radius);
  if (isClear(from, to)) return [to];
  // The captain may have rounded a corner since the last look.
  const corner = ground.nearestSpot(mean([from, to]), radius + 0.1);
  return corner && isClear(from, corner) && isClear(corner, to) ? [corner, to] : undefined;
}

/** Lays a follower's corridor again: as it was under the squad, and from its front rank on to where the captain now is. */
export function extendTrail(
  field: Field,
  anchor: Anchor,
  march: March,
  following: Following,
): "kept" | "lost" | "doublesBack" {
  const route = assertDefined(anchor.route, "a route");
  const old = assertDefined(march.corridor, "a corridor");
  const end = poseAlong(old, old.goal).at;
  if (distance(end, following.at) < Math.max(0.1, OUTDATED * (old.goal - march.along))) return "kept";
  const link = linkTo(field, anchor, end, following.at);
  if (!link) return "lost";

  const { front, rear } = anchor.extent;
  const head = clamp(march.along + front, old.start, old.goal);
  const { at, facing } = poseAlong(old, head);
  const shortest = cutTurns(field, anchor, [at, ...pointsAlong(old, head, old.goal).slice(1), end, ...link]);
  if (dot(direction(at, shortest[1], facing), facing) < 0) return "doublesBack";
  const { path, bystanders } = bypass(field, anchor, shortest, halfWidthOf(anchor));
  // A wide line takes its heading from a long stretch, so that much is kept behind it.
  const tail = clamp(march.along - rear - 2 * extentOf(anchor.layout).halfWidth - 1, old.start, head);
  const overrun = OVERRUN_SECONDS * length(following.velocity.x, following.velocity.y);
  const corridor = layCorridor(
    field,
    anchor,
    [...pointsAlong(old, tail, head), ...path],
    bystanders,
    overrun,
  );

  const rough = march.along + corridor.start - tail;
  const near = poseAlong(corridor, rough);
  const isOnIt = march.along >= 0 && rough >= 0;
  const shift =
    rough + (isOnIt ? dot(subtract(poseAlong(old, march.along).at, near.at), near.facing) : 0) - march.along;
  march.corridor = corridor;
  march.along += shift;
  for (const row of anchor.rows) field.units.along[row] = Math.max(0, field.units.along[row] + shift);
  Object.assign(route, { path, bystanders, fallsShort: false });
  following.leftAt = following.at;
  return "kept";
}

/** Sets a follower's speed so that it keeps some metres behind its captain, and has its march end there once they stand. */
export function keepStation(
  field: Field,
  anchor: Anchor,
  march: March,
  following: Following,
  behind: number,
): void {
  const route = assertDefined(anchor.route, "a route");
  const corridor = assertDefined(march.corridor, "a corridor");
  const spare = metresToGo(march, corridor, following.at) - behind;
  const isPastTheEnd = march.along + spare > corridor.goal;
  let station = clamp(march.along + spare, 0, corridor.goal);
  let speed = Infinity;
  if (isStill(following) || isPastTheEnd) {
    if (spare < 0 && spare > -OVERSHOOT) station = march.along;
    while (station > march.along && !field.claims.isFree(anchor, poseAlong(corridor, station))) station--;
    march.end = Math.max(station, march.along);
    field.claims.set(anchor, footprintAt(anchor, poseAlong(corridor, station)));
  } else {
    const going = dot(following.velocity, poseAlong(corridor, corridor.goal).facing);
    // It closes a gap no faster than it could shed the speed again.
    const closing = spare > 0 ? Math.min(GAIN * spare, Math.sqrt(anchor.acceleration * spare)) : GAIN * spare;
    speed = clamp(going + closing, 0, stoppingSoon(field, anchor, following, spare));
    march.end = march.along + OPEN_END;
    if (anchor.claim) field.claims.set(anchor, null);
  }
  // A column that ends between walls has no room to close up, so it stands about its own middle.
  const { front, rear } = anchor.extent;
  const isHemmedIn = leastWidth(corridor, station, station) < extentOf(anchor.layout).halfWidth;
  const { at, facing } = poseAlong(corridor, station + (isHemmedIn ? (front - rear) / 2 : 0));
  Object.assign(route, {
    ordered: { ...route.ordered, to: following.at, speed, behind },
    to: at,
    wanted: at,
    facing,
  });
  anchor.isPaceStale = true;
}

/** The speed at which a squad can stop when its captain does, where it is known that they are sent to a point. */
function stoppingSoon(
  field: Field,
  anchor: Anchor,
  { unit, at, velocity }: Following,
  spare: number,
): number {
  const { override, goalX, goalY } = field.units;
  // The captain may have gone while the squad's path was searched for.
  const row = field.rows.get(unit);
  if (row === undefined || override[row] !== MoveOverride.sent) return Infinity;
  const left =
    spare + distance(at, { x: goalX[row], y: goalY[row] }) - OVERRUN_SECONDS * length(velocity.x, velocity.y);
  return Math.sqrt(2 * anchor.acceleration * Math.max(0, left));
}
