import { assertDefined } from "../../model/assert.ts";
import type { Destination } from "../../model/orders.ts";
import { direction, distance, type Pose, type Vec } from "../../model/vec.ts";
import { overlap, reachAlong } from "../../rules/footprint.ts";
import { extentOf } from "../../rules/offsets.ts";
import { pathLength, stretchOf } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import { MOST_RADIUS, type FoundPath, type Ground } from "../navigation/ground.ts";
import { isInWorld } from "../navigation/wall-source.ts";
import { centreOf, facingOf, poseOf, type Anchor, type March, type Route } from "./anchor.ts";
import { BERTH, bypass, inTheWay, type Bypass } from "./bystanders.ts";
import { footprintAt, type Claim, type Lattices } from "./claims.ts";
import { clearOfGaps } from "./gaps.ts";
import { cutTurns } from "./lay-corridor.ts";
import { askForPath, firstLeg, isSearching, joinPath, restOfRoute } from "./legs.ts";
import { reachOf } from "./projection.ts";
import { reportShortcuts } from "./shortcuts.ts";
import { isSharpTurn } from "./slots.ts";

/** Metres. A squad makes a move shorter than this, or than its own width, without turning to face the way. */
const SHORT_MOVE = 6;

/** Metres. A path shorter than this has no direction to lay a corridor along. */
const NO_MOVE = 0.1;

/** Seconds of marching ahead in which a squad looks for newcomers on its path, besides the room that it needs to swerve. */
const WARNING_SECONDS = 4;

/** Search steps that are worth as much as building a metre of corridor, and as assigning slots after a turn. */
const STEPS_PER_METRE = 25;
const STEPS_PER_TURN = 400;
const STEPS_PER_MEMBER = 30;

/** Where a path leaves a squad that was asked to end with this facing, or with none. */
export function endOf(anchor: Anchor, path: Vec[], facing: Vec | null): Pose {
  const at = path[path.length - 1];
  const from = path.findLast((point) => distance(point, at) > 0.1) ?? at;
  return { at, facing: facing ?? direction(from, at, facingOf(anchor)) };
}

/** Takes the result of an anchor's search for `goal`. Returns the search steps that setting out will be worth. */
export function takePath(
  field: Field,
  anchor: Anchor,
  route: Route,
  found: FoundPath,
  goal: Vec,
  lattices: Lattices,
): number {
  const { ground, claims } = field;
  const joined = joinPath(field, anchor, found.points);
  if (!joined) {
    askForPath(field, anchor, route.to);
    return 0;
  }
  const whole = cutTurns(field, anchor, joined);
  const isStraight = hasClearStraightPath(field, anchor, whole);
  const { leg: points, rest } = firstLeg(whole, found, isStraight);
  const beyond = restOfRoute(anchor, rest, distance(goal, route.to) > 0 ? route.to : undefined);
  const end = endOf(anchor, [...points, ...(beyond?.points ?? [])], route.facing);
  route.facing = end.facing;
  if (route.wanted === null) {
    route.fallsShort = !found.reached;
    const { gait, to } = route.ordered;
    const cannotPass = route.fallsShort && !beyond && gait === "march" && ground.isWalkable(to.x, to.y);
    const wanted = { ...end, at: (cannotPass && clearOfGaps(field, anchor, end.at)) || end.at };
    route.wanted = wanted.at;
    const isTaken = gait === "march" && !beyond && !claims.isFree(anchor, wanted);
    if (isTaken || wanted.at !== end.at) {
      route.to = isTaken ? claims.beside(ground, anchor, wanted, lattices) : wanted.at;
      claims.set(anchor, footprintAt(anchor, { at: route.to, facing: end.facing }));
      askForPath(field, anchor, route.to);
      return 0;
    }
  }
  route.to = end.at;
  const { path, bystanders, steps } = planPast(field, anchor, route.ordered, points, end.facing);
  route.path = path;
  route.bystanders = bystanders;
  if (beyond) route.beyond = beyond;
  reportShortcuts(field, anchor, route);
  if (route.ordered.gait === "march") claims.set(anchor, footprintAt(anchor, end));
  field.reports.push({ type: "pathFound", squad: anchor.id });

  const isShort = keepsFacing(anchor, route);
  const heading = isShort ? end.facing : direction(path[0], path[1], end.facing);
  return (
    steps +
    (isShort || goesStraight(field, anchor, route) ? 0 : pathLength(path) * STEPS_PER_METRE) +
    (isSharpTurn(anchor, heading) ? STEPS_PER_TURN + anchor.rows.length * STEPS_PER_MEMBER : 0)
  );
}

const isShortMove = ({ layout }: Anchor, path: Vec[]): boolean =>
  pathLength(path) < Math.max(SHORT_MOVE, Math.min(2 * extentOf(layout).halfWidth, 30));

const stepsBack = ({ gait }: Destination): boolean => gait === "backStep" || gait === "giveWay";

const needsCorridor = ({ ordered, bystanders }: Route): boolean =>
  ordered.gait === "follow" || bystanders.some(({ isWall }) => isWall);

export const keepsFacing = (anchor: Anchor, route: Route): boolean =>
  pathLength(route.path) < NO_MOVE ||
  stepsBack(route.ordered) ||
  (isShortMove(anchor, route.path) && !needsCorridor(route));

export const goesStraight = (field: Field, anchor: Anchor, route: Route): boolean =>
  !needsCorridor(route) && hasClearStraightPath(field, anchor, route.path);

/** Metres to either side of a path that a squad covers. On a short move it has the `facing` that it will end with. */
function sweptBy(anchor: Anchor, path: Vec[], facing: Vec): number {
  const print = footprintAt(anchor, { at: anchor, facing });
  if (!isShortMove(anchor, path)) return print.halfWidth;
  const travel = direction(path[0], path[path.length - 1], facing);
  return reachAlong(print, { x: travel.y, y: -travel.x });
}

/** Bends a path that has been found round those who stand on it. A back step goes round nobody. */
export const planPast = (
  field: Field,
  anchor: Anchor,
  ordered: Destination,
  path: Vec[],
  facing: Vec,
): Bypass =>
  stepsBack(ordered)
    ? { path, bystanders: [], steps: 0 }
    : bypass(field, anchor, path, sweptBy(anchor, path, facing), ordered.gait === "march");

/** Metres ahead that a squad looks for newcomers. A new path undoes a column, so it looks far before a narrows, and little within one. */
function warningFor({ extent, turn }: Anchor, { along, pace, narrows }: March, swept: number): number {
  const usual = extent.front + 2 * swept + pace * WARNING_SECONDS;
  const next = turn && narrows.find(({ to }) => along - extent.rear < to);
  if (!next) return usual;
  return next.hasClosed ? extent.front + swept : Math.max(0, next.to - along) + extent.rear + usual;
}

/** Reports a march on whose path, a little way ahead, someone has come to stand since it was planned. */
export function checkBystanders(field: Field, anchor: Anchor, march: March): void {
  const { corridor, along, end } = march;
  const { ordered, path, facing, bystanders } = assertDefined(anchor.route, "a route");
  const start = corridor?.start ?? 0;
  // A follower looks for itself, each time that its captain moves.
  if (stepsBack(ordered) || ordered.gait === "follow" || end <= start || isSearching(field, anchor)) return;
  const swept = sweptBy(anchor, path, facing ?? facingOf(anchor));
  const come = (pathLength(path) * (along - start)) / (end - start);
  const ahead = stretchOf(path, come, come + warningFor(anchor, march, swept));
  const isKnown = ({ anchor: { id }, claim }: Claim): boolean =>
    // It is too late to go round one who has halted in among its own members.
    overlap(claim, footprintAt(anchor, poseOf(anchor))) ||
    bystanders.some(({ squad, print }) => squad === id && distance(print.at, claim.at) < BERTH);
  if (!inTheWay(field, anchor, ahead, swept).every(isKnown))
    field.reports.push({ type: "routeOutdated", squad: anchor.id });
}

/** Reports a march that has come near enough to find a neutral on its goal. */
export function checkGoal(field: Field, anchor: Anchor): void {
  const { route, claim, side } = anchor;
  if (!claim || route?.ordered.gait !== "march" || isSearching(field, anchor)) return;
  const noticed = route.noticed ?? [];
  const found = field.claims
    .on(anchor, claim)
    .filter(
      ({ anchor: other }) => !field.relations.areAllies(side, other.side) && !noticed.includes(other.id),
    )
    .map(({ anchor: other }) => other.id);
  if (found.length === 0) return;
  route.noticed = [...noticed, ...found.sort()];
  field.reports.push({ type: "routeOutdated", squad: anchor.id });
}

/** Whether a squad goes beside its goal, since allies held that. */
export const endsBesideGoal = ({ wanted, to }: Route): boolean => wanted !== null && distance(wanted, to) > 1;

/** Whether the whole shape can go straight along a path without coming near a wall. */
export function hasClearStraightPath({ ground }: Field, anchor: Anchor, path: Vec[]): boolean {
  const [from, to] = path;
  const reach = reachOf(anchor);
  if (ground.isOpen) return path.every((at) => isInWorld(Math.abs(at.x) + reach, Math.abs(at.y) + reach));
  return (
    path.length === 2 &&
    ground.clearance(from.x, from.y) > reach &&
    ground.clearance(to.x, to.y) > reach &&
    ground.isClear(from.x, from.y, to.x, to.y, reach) &&
    (reach <= MOST_RADIUS || keepsClearance(ground, from, to, reach))
  );
}

/** `isClear` for a disc wider than it can test. Each step is as long as the spare room, or else a quarter of a metre. */
function keepsClearance(ground: Ground, from: Vec, to: Vec, reach: number): boolean {
  const heading = direction(from, to, from);
  for (let along = 0; along < distance(from, to);) {
    const spare = ground.clearance(from.x + heading.x * along, from.y + heading.y * along) - reach;
    if (spare <= 0) return false;
    along += Math.max(spare, 0.25);
  }
  return true;
}

/** Reports a straight march whose shape has grown too large for it: a rigid squad looks for no wall. */
export function checkStraightPath(field: Field, anchor: Anchor): void {
  const { march, route } = anchor;
  const isStraight = route && march && !march.corridor && march.end > 0;
  if (
    isStraight &&
    !hasClearStraightPath(field, anchor, [centreOf(anchor), route.path[route.path.length - 1]])
  )
    field.reports.push({ type: "routeOutdated", squad: anchor.id });
}
