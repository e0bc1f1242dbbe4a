import { assertDefined } from "../../model/assert.ts";
import { clamp, length } from "../../model/vec.ts";
import { extentOf } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { plainSpeedLimit } from "../units/modifiers.ts";
import { brakingDistance, isYetToFallIn, SQUAD_ACCELERATION, type Anchor, type March } from "./anchor.ts";
import { leastWidth, speedForBends, type Corridor } from "./corridor.ts";
import { isHeld, isLost, LONGEST_WAIT, Stalled } from "./progress.ts";
import { tightGap } from "./slots.ts";

/** Metres that a member may lag before the squad slows, and the metres more at which it is slowest. */
const SLACK = 2;
const STRETCH = 6;

/** The least share of its pace that a squad keeps for a few stragglers. Only for the main body does it halt. */
const LEAST_PACE_SHARE = 0.45;

/** The share of the slowest member's top speed at which a squad runs. */
const RUN = 0.95;

/** An anchor is never faster than its members by more than this many metres a second, plus what it gains in these seconds. */
const LEAD = 0.3;
const LEAD_SECONDS = 0.3;

/** Metres ahead of the front rank at which a narrows is seen, unless the squad needs more to stop. */
const LOOKAHEAD = 2;

/** Sets the speed that a marching anchor wants to what its slowest member can hold, less an allowance for stragglers. */
export function setPace(field: Field, anchor: Anchor, march: March, seconds = 0): void {
  const { units, settings } = field;
  const { x, y, intentX, intentY, speedLimit, override, place, stalled, along } = units;
  const { acceleration, turnRate, strideX, strideY } = units;
  const { speedAt } = field.ground;
  let slowest = Infinity;
  let slowestOnPlain = Infinity;
  let leastAcceleration = Infinity;
  let leastTurn = Infinity;
  let totalStride = 0;
  let worstLag = 0;
  let totalLag = 0;
  let counted = 0;
  for (let member = 0; member < anchor.rows.length; member++) {
    const row = anchor.rows[member];
    if (override[row] === MoveOverride.sent || override[row] === MoveOverride.held) continue;
    if (speedLimit[row] < slowest) slowest = speedLimit[row];
    if (speedAt) slowestOnPlain = Math.min(slowestOnPlain, plainSpeedLimit(field, row));
    if (acceleration[row] < leastAcceleration) leastAcceleration = acceleration[row];
    if (turnRate[row] < leastTurn) leastTurn = turnRate[row];
    if (place[row] < 0 || isLost(field, row)) continue;
    if (override[row] === MoveOverride.fighting) {
      // It counts as far behind, so that a squad which has met the enemy does not march on without its members.
      counted++;
      march.waited = 0;
      totalLag += 2 * STRETCH;
      continue;
    }
    const gapX = intentX[row] - x[row];
    const gapY = intentY[row] - y[row];
    const lag = march.corridor
      ? Math.min(march.along + anchor.offsets[2 * place[row] + 1] - along[row], length(gapX, gapY))
      : gapX * anchor.travelX + gapY * anchor.travelY;
    if (march.corridor && isYetToFallIn(anchor, march, along[row], place[row])) continue;
    counted++;
    totalStride += march.corridor
      ? length(strideX[row], strideY[row])
      : strideX[row] * anchor.travelX + strideY[row] * anchor.travelY;
    totalLag += clamp(lag, 0, 2 * STRETCH);
    if (stalled[row] < Stalled.stuck) worstLag = Math.max(worstLag, lag);
  }
  anchor.isPaceStale = false;
  const { ordered } = assertDefined(anchor.route, "a route");
  const share = anchor.following ? 1 : ordered.gait === "run" ? RUN : anchor.paceShare;
  // The ground under its centre sets the pace, as far as those who are on slower ground can keep up.
  const top = speedAt
    ? Math.min(slowestOnPlain * speedAt(anchor.x, anchor.y), slowest * Math.max(1, RUN / share))
    : slowest;
  march.pace = Math.min(ordered.speed, (top < Infinity ? top : settings.figures.footSpeed) * share);
  const ease = (lag: number): number => clamp(1 - (lag - SLACK) / STRETCH, 0, 1);
  const forMainBody = ease(totalLag / Math.max(1, counted));
  march.waited = forMainBody > 0.2 ? 0 : march.waited + seconds;
  const eased = Math.min(Math.max(LEAST_PACE_SHARE, ease(worstLag)), forMainBody);
  if (leastAcceleration < Infinity) anchor.acceleration = SQUAD_ACCELERATION * leastAcceleration;
  let speed = march.pace * eased;
  // Members who must first brake or turn round are not left behind.
  if (anchor.walks && counted > 0)
    speed = Math.min(
      speed,
      Math.max(0, totalStride / counted / field.seconds + LEAD + anchor.acceleration * LEAD_SECONDS),
    );
  if (march.waited > LONGEST_WAIT) speed = march.pace;
  if (march.corridor) {
    const { front, rear } = anchor.extent;
    const stretch = {
      from: march.along - rear,
      to: march.along + front,
      beyond: brakingDistance(anchor) + 1,
    };
    speed = Math.min(speed, speedForBends(march.corridor, stretch, anchor.acceleration, leastTurn));
  }
  anchor.wantedSpeed = isHeld(field, anchor) ? 0 : speed;
  anchor.speed = Math.min(anchor.speed, slowest);
}

export function reportRoom(
  field: Field,
  anchor: Anchor,
  { along, narrows }: March,
  corridor: Corridor,
): void {
  const { front, rear } = anchor.extent;
  const seen = along + front + Math.max(LOOKAHEAD, brakingDistance(anchor));
  // At a funnel it narrows once, for the gap itself.
  const funnel = anchor.extent.halfWidth + anchor.radius;
  const gap = narrows.find(
    ({ from, mouth, hasClosed, isContested }) =>
      (hasClosed || Math.max(from, mouth - funnel) < seen) && (mouth > along + front || isContested),
  );
  if (gap) gap.hasClosed = true;
  const width = Math.min(
    leastWidth(corridor, along - rear, Math.min(seen, corridor.goal)),
    gap?.width ?? Infinity,
  );
  field.reports.push({ type: "roomAhead", squad: anchor.id, width });
}

/** The files that a squad should narrow to in some width, or 0 for its own shape. It has narrowed to `now`. */
export function filesFor(anchor: Anchor, width: number, now: number): number {
  const tight = tightGap(anchor);
  // A shape is squeezed before it loses files. It needs more room to get them back, so that it does not keep changing.
  const needed =
    2 * extentOf(anchor.layout).halfWidth * Math.min(1, (tight / anchor.spacing) * (now > 0 ? 1.2 : 1));
  if (width >= needed - 1e-3) return 0;
  const files = Math.min(Math.floor(width / tight) + 1, anchor.layout.length / 2);
  return files < now || files > 2 * now ? files : now;
}
