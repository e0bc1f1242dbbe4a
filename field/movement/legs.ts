import type { Destination } from "../../model/orders.ts";
import { advance, direction, distance, dot, type Vec } from "../../model/vec.ts";
import { pathLength, stretchOf } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import type { FoundPath } from "../navigation/ground.ts";
import { LEG } from "../navigation/path-search.ts";
import { centreOf, halfWidthOf, type Anchor, type March, type Route } from "./anchor.ts";

/** Metres before the end of a leg at which the next is searched for, besides the squad's own depth. */
const LEAD = 50;

/** Metres ahead that a squad looks, to see whether its new goal lies in the open. */
const LOOKAHEAD = 40;

/** The cosine of the angle off its course within which a new goal counts as straight ahead. */
const AHEAD = 0.9;

/** Metres before the end of its path at which a squad must search again, for each metre that its goal has moved. */
const LEAD_PER_METRE = 3;

/** A search goes on if its goal moves by less than this share of the way there. */
const GOAL_DRIFT = 0.5;

export const isSearching = ({ squadSearches }: Field, { id }: Anchor): boolean => squadSearches.jobs.has(id);

/** Asks for a squad's path. A search for much the same goal is let finish, or a goal that keeps moving would never get one. */
export function askForPath({ squadSearches }: Field, anchor: Anchor, to: Vec): void {
  const job = squadSearches.jobs.get(anchor.id);
  const goesOn =
    job !== undefined &&
    (job.steps > 0 || job.lost !== undefined) &&
    job.radius === anchor.radius &&
    distance(job.to, to) < GOAL_DRIFT * distance(job.from, job.to);
  if (!goesOn) squadSearches.ask(anchor.id, centreOf(anchor), to, anchor.radius, halfWidthOf(anchor));
}

/** Whether a squad keeps to its old path while its new one is searched for. It does not if it can see where to turn. */
export function marchesOn(
  { ground }: Field,
  anchor: Anchor,
  old: Destination,
  { to, gait }: Destination,
): boolean {
  const { march } = anchor;
  // A follower lays its own corridor as it goes.
  if (gait === "follow" || old.gait === "follow") return false;
  if (!march || march.isWaiting || march.along >= march.end || ground.isOpen) return false;
  const travel = { x: anchor.travelX, y: anchor.travelY };
  const way = direction(anchor, to, travel);
  const { x, y } = advance(anchor, way, Math.min(LOOKAHEAD, distance(anchor, to)));
  return dot(way, travel) > AHEAD || !ground.isClear(anchor.x, anchor.y, x, y, anchor.radius);
}

/**
 * Gives a march a goal that is close to its last and still far off, and leaves the search until it is nearer.
 * Returns false, and changes nothing, if the goal is not of that kind.
 */
export function moveGoal({ ground }: Field, anchor: Anchor, ordered: Destination): boolean {
  const { march, route } = anchor;
  if (
    !march ||
    !route ||
    route.fallsShort ||
    route.ordered.gait !== ordered.gait ||
    ordered.gait === "follow"
  )
    return false;
  const { to } = ordered;
  const points = route.beyond?.points ?? [];
  const end = route.path[route.path.length - 1];
  const [last, drift] = points.length > 1 ? [route.to, distance(route.to, to)] : [end, distance(end, to)];
  const lead = Math.max(points.length > 1 ? LEAD : 0, (drift + 1) * LEAD_PER_METRE) + anchor.extent.front;
  if (march.end - march.along <= lead || !ground.isClear(last.x, last.y, to.x, to.y, anchor.radius))
    return false;
  Object.assign(route, {
    ordered,
    to,
    facing: ordered.facing,
    beyond: { points: [...points.slice(0, -1), to], lead },
  });
  anchor.isPaceStale = true;
  return true;
}

/** A path from where a squad has come to since its search began. Undefined if it can no longer join it. */
export function joinPath({ ground }: Field, anchor: Anchor, points: Vec[]): Vec[] | undefined {
  const moved = distance(anchor, points[0]);
  if (moved === 0) return points;
  const sees = ({ x, y }: Vec): boolean => ground.isClear(anchor.x, anchor.y, x, y, anchor.radius);
  const rest = stretchOf(points, moved + 1, Infinity);
  const joined = [rest.slice(1), rest, points].find(([first]) => sees(first));
  return joined && [centreOf(anchor), ...joined];
}

/** The part of a path to march now, and what is left. `isStraight` paths need no corridor, and so may be any length. */
export function firstLeg(
  points: Vec[],
  { beyond = [] }: Pick<FoundPath, "beyond">,
  isStraight: boolean,
): { leg: Vec[]; rest: Vec[] } {
  if (isStraight || pathLength(points) <= 1.5 * LEG) return { leg: points, rest: beyond };
  return { leg: stretchOf(points, 0, LEG), rest: [...stretchOf(points, LEG, Infinity).slice(1), ...beyond] };
}

/** What a route keeps of the way after its leg. A goal that has moved since the search began is searched for at once. */
export function restOfRoute(anchor: Anchor, rest: Vec[], movedTo: Vec | undefined): Route["beyond"] {
  if (movedTo) return { points: [...rest, movedTo], lead: 2 * LEG };
  return rest.length > 0 ? { points: rest, lead: LEAD + anchor.extent.front } : undefined;
}

/** Whether a march goes on past the end of its path. It reports when it is time to search for the next leg. */
export function goesFurther(field: Field, anchor: Anchor, { along, end }: March): boolean {
  if (field.squadSearches.jobs.size > 0 && isSearching(field, anchor)) return true;
  const beyond = anchor.route?.beyond;
  if (beyond && end - along <= beyond.lead) field.reports.push({ type: "routeOutdated", squad: anchor.id });
  return beyond !== undefined;
}
