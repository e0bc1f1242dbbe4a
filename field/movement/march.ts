import { assertDefined } from "../../model/assert.ts";
import type { Destination } from "../../model/orders.ts";
import { advance, clamp, direction, distance, dot, length, type Pose, type Vec } from "../../model/vec.ts";
import { extentOf } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import {
  brakingDistance,
  centreOf,
  facingOf,
  poseOf,
  setOffsets,
  stoppingSpeed,
  type Anchor,
  type March,
} from "./anchor.ts";
import { Lane, trackAlong } from "./corridor.ts";
import { layCorridor } from "./lay-corridor.ts";
import { askForPath, goesFurther, marchesOn } from "./legs.ts";
import { findNarrows } from "./narrows.ts";
import { reportRoom, setPace } from "./pace.ts";
import { endOf, endsBesideGoal, goesStraight, keepsFacing } from "./route.ts";
import { wake } from "./sleep.ts";
import { sendToSlots, setPose, standAt, turnTo } from "./slots.ts";
import { keepStation } from "./trail.ts";

/** Seconds of braking across its new course that members make up by themselves. */
const LEAST_SKID = 0.25;

/** The share of its pace at which a squad moves across its corridor. */
const SHIFTING_SHARE = 0.35;

const lane = new Lane();

/** Asks for a path to a new goal. Meanwhile the anchor marches on, or else its march ends. */
export function startSearch(field: Field, anchor: Anchor, ordered: Destination): void {
  const { to, facing } = ordered;
  // One that stands aside sets out from where its members are.
  if (anchor.standsAside && anchor.claim) standAt(field, anchor, anchor.claim);
  const hadCorridor = anchor.march?.corridor != null;
  const old = anchor.route;
  anchor.route = { ordered, wanted: null, to, facing, path: [], fallsShort: false, bystanders: [] };
  if (old?.cleared && distance(old.ordered.to, to) === 0) anchor.route.cleared = old.cleared;
  if (old?.noticed && distance(old.ordered.to, to) === 0) anchor.route.noticed = old.noticed;
  if (old && marchesOn(field, anchor, old.ordered, ordered)) {
    anchor.route.path = old.path;
    anchor.route.bystanders = old.bystanders;
  } else {
    anchor.march = anchor.arrival = null;
    const hasSkidded = skidToward(field, anchor, to);
    if (hadCorridor) standAndReform(field, anchor, poseOf(anchor));
    else if (hasSkidded) standAt(field, anchor, poseOf(anchor));
  }
  for (const row of anchor.rows) field.units.stalled[row] = 0;
  field.claims.set(anchor, null);
  askForPath(field, anchor, to);
  wake(field, anchor);
}

/**
 * Keeps the part of an anchor's speed that leads to a goal in plain sight, and moves it to where the rest will have
 * carried its members. Returns whether it moved.
 */
function skidToward(field: Field, anchor: Anchor, to: Vec): boolean {
  if (anchor.speed === 0 || !field.ground.isClear(anchor.x, anchor.y, to.x, to.y, anchor.radius))
    return false;
  const { speed, travelX, travelY } = anchor;
  setTravel(anchor, direction(anchor, to, { x: -travelX, y: -travelY }));
  const shed = {
    x: travelX * speed - anchor.travelX * anchor.speed,
    y: travelY * speed - anchor.travelY * anchor.speed,
  };
  const seconds = length(shed.x, shed.y) / anchor.acceleration;
  if (seconds < LEAST_SKID) return false;
  setPose(field, anchor, {
    at: carriedTo(field, anchor, advance(anchor, shed, seconds / 2)),
    facing: facingOf(anchor),
  });
  return true;
}

/** Where an anchor's momentum takes it: to a point, unless a wall is in the way. */
const carriedTo = ({ ground }: Field, anchor: Anchor, to: Vec): Vec =>
  ground.clearance(to.x, to.y) >= anchor.radius &&
  ground.isClear(anchor.x, anchor.y, to.x, to.y, anchor.radius)
    ? to
    : centreOf(anchor);

/** Gives an anchor a new course, and the part of its speed that goes that way. */
function setTravel(anchor: Anchor, travel: Vec): void {
  anchor.speed *= clamp(dot(travel, { x: anchor.travelX, y: anchor.travelY }), 0, 1);
  anchor.travelX = travel.x;
  anchor.travelY = travel.y;
}

/** Sets an anchor moving along the path that has been found. */
export function startMarch(field: Field, anchor: Anchor): void {
  const route = assertDefined(anchor.route, "a route");
  anchor.stoppedBy = undefined;
  const end = endOf(anchor, route.path, route.beyond ? null : route.facing);
  const march: March = (anchor.march = {
    corridor: null,
    along: 0,
    end: 0,
    pace: 0,
    waited: 0,
    narrows: [],
    shift: 0,
    wantedShift: 0,
    waitsFor: null,
    stopAt: 0,
    isWaiting: false,
  });
  if (goesStraight(field, anchor, route)) {
    const travel = direction(centreOf(anchor), end.at, end.facing);
    march.end = distance(centreOf(anchor), end.at);
    setTravel(anchor, travel);
    turnTo(field, anchor, keepsFacing(anchor, route) ? end.facing : travel);
  } else if (!keepsFacing(anchor, route)) {
    const extent = extentOf(anchor.layout);
    const corridor = (march.corridor = layCorridor(field, anchor, route.path, route.bystanders));
    march.along = Math.max(corridor.start, extent.rear);
    march.end = corridor.goal;
    // Followers keep up with their captain, and take no turn.
    if (!anchor.following) march.narrows = findNarrows(corridor, extent.halfWidth, anchor.radius);
    lane.at(corridor, march.along);
    const heading = { x: lane.headingX, y: lane.headingY };
    setTravel(anchor, heading);
    turnTo(field, anchor, heading);
    const { x, y, along } = field.units;
    for (const row of anchor.rows) along[row] = trackAlong(corridor, corridor.start, x[row], y[row]);
  }
  // Otherwise the end is 0: the slots go straight to the goal, and each member finds its own way.
  setOffsets(anchor, anchor.layout);
  sendToSlots(field, anchor);
  setPace(field, anchor, march);
  const { following } = anchor;
  if (!following || !march.corridor) return;
  keepStation(field, anchor, march, following, route.ordered.behind ?? 0);
  // One that sets off inside a narrows takes its order from where its members stand, since they cannot pass each other.
  reportRoom(field, anchor, march, march.corridor);
  field.reports.push({ type: "turned", squad: anchor.id });
}

/** Lays an anchor's slots at its goal, and starts to wait for its members. */
export function startSettling(field: Field, anchor: Anchor): void {
  const after = assertDefined(anchor.march, "a march");
  const { to, facing } = assertDefined(anchor.route, "a route");
  anchor.march = null;
  anchor.speed = 0;
  anchor.arrival = { after, leastGap: Infinity, waited: 0, stood: 0 };
  (after.corridor || after.end === 0 ? standAndReform : standAt)(field, anchor, {
    at: to,
    facing: facing ?? facingOf(anchor),
  });
}

/** Stops an anchor as soon as its members can, and forgets its route. */
export function halt(field: Field, anchor: Anchor): void {
  const { march, travelX, travelY } = anchor;
  const hadCorridor = (march ?? anchor.arrival?.after)?.corridor != null;
  const metres = Math.min(brakingDistance(anchor), march ? Math.max(0, march.end - march.along) : Infinity);
  const at = carriedTo(field, anchor, advance(anchor, { x: travelX, y: travelY }, metres));
  anchor.route = anchor.march = anchor.arrival = null;
  anchor.speed = 0;
  field.squadSearches.cancel(anchor.id);
  (hadCorridor ? standAndReform : standAt)(field, anchor, { at, facing: facingOf(anchor) });
}

/** Pivots an anchor at rest. On the march, it sets the facing on arrival. */
export function face(field: Field, anchor: Anchor, facing: Vec): void {
  const { route } = anchor;
  if (route) [route.facing, route.ordered] = [facing, { ...route.ordered, facing }];
  if (!route || anchor.arrival) standAt(field, anchor, { at: centreOf(anchor), facing });
}

/** The part of its path that an anchor has yet to march. */
export function pathAhead(anchor: Anchor): Vec[] {
  const { march, route } = anchor;
  if (!march || !route) return [];
  const { corridor } = march;
  const rest = [route.path[route.path.length - 1], ...(route.beyond?.points ?? [])].map((at) => ({ ...at }));
  if (!corridor) return [centreOf(anchor), ...rest];
  const points: Vec[] = [];
  for (let along = march.along; along < corridor.goal; along += 2) {
    lane.at(corridor, along);
    points.push({ x: lane.x, y: lane.y });
  }
  return [...points, ...rest];
}

/** Moves a marching anchor on by one step. */
export function advanceAnchor({ seconds }: Field, anchor: Anchor, march: March): void {
  const left = Math.max(0, march.end - march.along);
  const { speed, wantedSpeed, acceleration } = anchor;
  const change = acceleration * seconds;
  if (speed !== wantedSpeed) anchor.speed = clamp(wantedSpeed, speed - change, speed + change);
  if (march.isWaiting) {
    const stopping = Math.sqrt(2 * acceleration * Math.max(0, march.stopAt - march.along));
    anchor.speed = Math.min(anchor.speed, Math.max(stopping, speed - change));
  }
  if (march.shift !== march.wantedShift) {
    const most = SHIFTING_SHARE * march.pace * seconds;
    march.shift = clamp(march.wantedShift, march.shift - most, march.shift + most);
  }
  // It brakes in time to stop at the end, a step at a time.
  if (anchor.speed * (anchor.speed + change) > 2 * acceleration * left)
    anchor.speed = Math.sqrt(2 * acceleration * left + (change * change) / 4) - change / 2;
  if (!anchor.walks) anchor.speed = Math.min(anchor.speed, stoppingSpeed(left + 0.1));
  if (anchor.speed * seconds > left || left < change * seconds)
    anchor.speed = Math.min(left / seconds, speed + change, march.pace);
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

/** Reports that an anchor, or the head of its column, is at the end of its way. */
export function checkEnd(field: Field, anchor: Anchor, march: March): void {
  const { corridor, along, end } = march;
  if (goesFurther(field, anchor, march)) return;
  if (along < end && !(corridor && along + anchor.extent.front > corridor.length)) return;
  const route = assertDefined(anchor.route, "a route");
  const facing = route.facing ?? facingOf(anchor);
  const allyHasGone =
    endsBesideGoal(route) && field.claims.isFree(anchor, { at: route.wanted ?? route.to, facing });
  if (allyHasGone) route.ordered = { ...route.ordered, facing };
  field.reports.push({ type: allyHasGone ? "routeOutdated" : "reachedEnd", squad: anchor.id });
}

/** Slots that were bent along a corridor, or that jump, are no longer where their holders are. */
export function standAndReform(field: Field, anchor: Anchor, pose: Pose): void {
  standAt(field, anchor, pose);
  field.reports.push({ type: "turned", squad: anchor.id });
}
