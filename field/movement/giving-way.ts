import { minBy } from "../../model/min-by.ts";
import type { Destination } from "../../model/orders.ts";
import { direction, distance, dot, length, subtract, type Vec } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { positionAt } from "../units/unit-table.ts";
import { facingOf, type Anchor, type Following } from "./anchor.ts";
import { Lane } from "./corridor.ts";
import { partFor } from "./parting.ts";
import { reachOf } from "./projection.ts";
import { wake } from "./sleep.ts";

/** Metres a second from which a captain is going somewhere. */
const LEAST_SPEED = 0.3;

/** Metres between their bodies at which a squad backs out before its captain, and at which it looks to open its files. */
const TOO_NEAR = 2.2;
const NEAR = 6;

/** Metres over which files open for a captain, for each metre that they part. */
const RAMP = 6;

/** The most spots, a metre apart, that are tried for ground to back out to, and the most room that is asked of it. */
const TRIES = 600;
const MOST_ROOM = 6;

const lane = new Lane();
const body = { x: 0.5, y: 0.5, halfX: 0.5, halfY: 0.5 };

/** The unit vector along which a captain goes, or is trying to. */
function wayOf({ units }: Field, { at, velocity }: Following, row: number): Vec | null {
  const isSent = units.override[row] === MoveOverride.sent && units.shouldMove[row] === 1;
  const [x, y] = units.detouring[row] ? [units.viaX, units.viaY] : [units.intentX, units.intentY];
  const going = isSent ? subtract({ x: x[row], y: y[row] }, at) : velocity;
  const size = length(going.x, going.y);
  return size < LEAST_SPEED ? null : { x: going.x / size, y: going.y / size };
}

/** Has a squad open its files for a captain who comes through. Where walls leave no room for that, says where to back out to. */
export function letCaptainBy(
  field: Field,
  anchor: Anchor,
  following: Following,
  row: number,
): Destination | undefined {
  const { at } = following;
  const isNear = distance(anchor, at) < reachOf(anchor) + NEAR;
  const way = wayOf(field, following, row);
  const opens = isNear && way !== null && anchor.march === null;
  if (opens || following.way) wake(field, anchor);
  following.way = opens ? way : null;
  if (!way || field.ground.isOpen || anchor.route?.ordered.gait === "giveWay") return undefined;

  const { ground, units } = field;
  const ahead = anchor.rows.filter(
    (member) => member !== row && dot(direction(at, positionAt(field, member), way), way) > 0.5,
  );
  // Those who back out before the captain need the squads behind them to do the same.
  const isPressed =
    ahead.length > 0 &&
    [...field.awake].some(
      (other) => other.following?.unit === following.unit && other.route?.ordered.gait === "giveWay",
    );
  const barsTheWay = (member: number): boolean => {
    const { x, y } = positionAt(field, member);
    const bodies = units.radius[row] + units.radius[member];
    const width =
      ground.reach(x, y, way.y, -way.x, 3 * bodies) + ground.reach(x, y, -way.y, way.x, 3 * bodies);
    const isNear = distance(at, { x, y }) < bodies + TOO_NEAR && ground.isClear(at.x, at.y, x, y, 0.1);
    return width < 3 * bodies && (isNear || isPressed);
  };
  if (!ahead.some(barsTheWay)) return undefined;
  const last = positionAt(
    field,
    minBy(ahead, (member) => -distance(at, positionAt(field, member))),
  );
  const to = openGroundBeyond(field, anchor, last, at);
  if (!to) return undefined;
  // It comes back as soon as the captain stands, however little they have moved.
  following.leftAt = to;
  return { to, facing: direction(to, last, facingOf(anchor)), speed: Infinity, gait: "giveWay" };
}

/** The nearest free spot with room for a squad, or else the roomiest, that lies on the far side of its last member from its captain. */
function openGroundBeyond(
  { ground, claims }: Field,
  anchor: Anchor,
  last: Vec,
  captain: Vec,
): Vec | undefined {
  const wanted = Math.min(MOST_ROOM, reachOf(anchor) + 1);
  let best: Vec | undefined;
  let most = 4 * anchor.radius;
  let tries = TRIES;
  for (const spot of ground.spotsAround(last, anchor.radius, 1)) {
    if (tries-- === 0 || most >= wanted) break;
    const room = ground.clearance(spot.x, spot.y);
    if (room <= most + 0.1 || distance(spot, captain) <= distance(spot, last)) continue;
    if (claims.isFree(anchor, { at: spot, facing: direction(spot, last, facingOf(anchor)) }))
      [best, most] = [spot, room];
  }
  return best;
}

/** Moves the intents of a squad at rest out of the way along which its captain comes. */
export function openFilesFor(field: Field, anchor: Anchor, unit: string, way: Vec): void {
  const { x, y, radius, intentX, intentY, override } = field.units;
  const captain = field.rows.get(unit);
  if (captain === undefined) return;
  body.x = x[captain];
  body.y = y[captain];
  body.halfX = body.halfY = radius[captain];
  lane.headingX = way.x;
  lane.headingY = way.y;
  for (const row of anchor.rows) {
    if (override[row] !== MoveOverride.none) continue;
    lane.x = intentX[row];
    lane.y = intentY[row];
    partFor(body, RAMP, 1, field, anchor, row, lane);
    if (!field.ground.isOpen && field.ground.clearance(lane.x, lane.y) < radius[row]) continue;
    intentX[row] = lane.x;
    intentY[row] = lane.y;
  }
}
