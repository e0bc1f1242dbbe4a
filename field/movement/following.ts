import type { Destination } from "../../model/orders.ts";
import { advance, clamp, direction, distance, dot, length, subtract } from "../../model/vec.ts";
import type { Captain } from "../../rules/destinations.ts";
import { reachAlong } from "../../rules/footprint.ts";
import type { Field } from "../field.ts";
import { isRiding } from "../units/modifiers.ts";
import { anchorAt, facingAt, positionAt, recordAt, rowOf } from "../units/unit-table.ts";
import { facingOf, poseOf, type Anchor, type Following } from "./anchor.ts";
import { isInRanks } from "./bystanders.ts";
import { footprintAt } from "./claims.ts";
import { letCaptainBy } from "./giving-way.ts";
import { wake } from "./sleep.ts";
import { extendTrail, isStill, keepStation, metresToGo } from "./trail.ts";

/** What a squad that follows must do: nothing new, go where its order leads, halt, or go somewhere else. */
export type FollowerMove = "goOn" | "setOff" | "halt" | Destination;

/** Metres between the bodies of a captain and a front rank at the least, and of two squads that follow in turn. */
const LEAST_GAP = 0.4;
const SQUAD_GAP = 2;

/** Metres behind their slots up to which the stragglers of a squad ahead are waited for. */
const LONGEST_TAIL = 4;

/** Metres within which a captain counts as standing on one spot. */
const SPOT = 0.15;

/** The weight of the latest look in a captain's velocity. The rest evens out a host's reports. */
const LATEST = 0.7;

/** Metres by which a squad at rest may be off its distance. */
const TOLERANCE = 1;

/** Notes how a squad's captain has moved in some seconds. */
export function watchCaptain(
  field: Field,
  anchor: Anchor,
  row: number,
  gap: number,
  seconds: number,
): Following {
  const at = positionAt(field, row);
  const { id: unit } = recordAt(field, row);
  const { following } = anchor;
  if (following?.unit !== unit) {
    const metres = distance(anchor, at);
    return (anchor.following = {
      unit,
      gap,
      at,
      velocity: { x: 0, y: 0 },
      spot: at,
      stood: 0,
      leftAt: at,
      metres,
      way: null,
    });
  }
  const moved = subtract(at, following.at);
  const hasJumped = length(moved.x, moved.y) > 2 * field.units.speedLimit[row] * seconds + TOLERANCE;
  const change = subtract(
    hasJumped ? following.velocity : { x: moved.x / seconds, y: moved.y / seconds },
    following.velocity,
  );
  following.velocity = advance(following.velocity, change, LATEST);
  following.at = at;
  following.stood += seconds;
  if (distance(at, following.spot) > SPOT) [following.spot, following.stood] = [at, 0];
  following.metres = anchor.march?.corridor
    ? metresToGo(anchor.march, anchor.march.corridor, at)
    : distance(anchor, at);
  return following;
}

export function stopFollowing(field: Field, anchor: Anchor): void {
  anchor.following = null;
  wake(field, anchor);
}

/** A unit as a squad that is to follow it sees it. `gap` is the metres wanted between the unit and the front rank. */
export function captainFor(field: Field, anchor: Anchor, row: number, gap: number): Captain {
  const at = positionAt(field, row);
  const behind = metresBehind(field, anchor, row, gap);
  const isAmongThem =
    distance(anchor, at) < behind && field.ground.isClear(anchor.x, anchor.y, at.x, at.y, 0.1);
  return { at, facing: facingAt(field, row), behind, isAmongThem };
}

/** Metres from a unit to the centre of a squad that follows it: behind the unit's own squad, and behind nearer followers. */
function metresBehind(field: Field, anchor: Anchor, row: number, gap: number): number {
  const at = positionAt(field, row);
  const { id: unit } = recordAt(field, row);
  const own = anchorAt(field, row);
  const back = direction(at, anchor, facingOf(anchor));
  let taken = field.units.radius[row] + LEAST_GAP;
  if (own && own.following?.unit !== unit && own.id !== anchor.id && isInRanks(field, own, row)) {
    const print = footprintAt(own, poseOf(own));
    taken = Math.max(taken, dot(subtract(print.at, at), back) + reachAlong(print, back) + SQUAD_GAP);
  }
  const metres = anchor.following?.unit === unit ? anchor.following.metres : distance(anchor, at);
  const ahead: [Anchor, Following][] = [];
  for (const other of field.anchors.values()) {
    const { following } = other;
    if (
      following?.unit === unit &&
      other.id !== anchor.id &&
      (following.metres - metres || other.serial - anchor.serial) < 0
    )
      ahead.push([other, following]);
  }
  for (const [{ extent, radius, rows }, following] of ahead.sort((a, b) => a[1].metres - b[1].metres)) {
    // One that is to keep further off than this squad is only ahead of it for now.
    if (following.gap > Math.max(gap, taken) + anchor.extent.front + anchor.extent.rear + SQUAD_GAP) continue;
    const rear = Math.max(following.gap, taken + radius) + extent.front + extent.rear;
    const last = Math.max(...rows.map((member) => dot(subtract(positionAt(field, member), at), back)));
    taken = clamp(last, rear, rear + LONGEST_TAIL) + radius + SQUAD_GAP;
  }
  return Math.max(gap, taken + anchor.radius) + anchor.extent.front;
}

/** Keeps a squad that is on its way at its distance, or says what it must do instead. */
export function keepUp(field: Field, anchor: Anchor, following: Following): FollowerMove {
  const row = rowOf(field, following.unit);
  const refuge = letCaptainBy(field, anchor, following, row);
  if (refuge) return refuge;
  const { route, march } = anchor;
  const { behind, isAmongThem } = captainFor(field, anchor, row, following.gap);
  const { followSlack, mountedFollowSlack } = field.settings.figures;
  const hasMovedOff =
    distance(following.at, following.leftAt) >
    (isRiding(recordAt(field, row)) ? mountedFollowSlack : followSlack);
  if (route?.ordered.gait === "follow" && !anchor.arrival) {
    // A search that was begun again at each look might never end.
    if (!march) return "goOn";
    const trail = extendTrail(field, anchor, march, following);
    if (trail === "doublesBack") return "halt";
    if (trail === "lost" && hasMovedOff) return "setOff";
    keepStation(field, anchor, march, following, behind);
    return "goOn";
  }
  if (!hasMovedOff) return "goOn";
  const metres = distance(anchor, following.at);
  const isInSight = field.ground.isClear(anchor.x, anchor.y, following.at.x, following.at.y, 0.1);
  if (route?.ordered.gait === "giveWay" && !isInSight) return "goOn";
  if (!isStill(following)) {
    const drawsAway = dot(following.velocity, subtract(following.at, anchor)) > 0;
    return drawsAway && metres > anchor.extent.front + TOLERANCE ? "setOff" : "goOn";
  }
  if (route) return "goOn";
  // Between walls there may be no room to step behind the captain.
  const stepsBack = metres < behind - TOLERANCE && field.ground.clearance(anchor.x, anchor.y) > 2 * TOLERANCE;
  return (isAmongThem ? stepsBack : !isInSight || metres > behind + TOLERANCE) ? "setOff" : "goOn";
}
