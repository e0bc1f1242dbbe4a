import { assertDefined } from "../../model/assert.ts";
import type { Blockage } from "../../model/events.ts";
import { groupBy } from "../../model/group-by.ts";
import { minBy } from "../../model/min-by.ts";
import {
  advance,
  direction,
  distance,
  dot,
  length,
  mean,
  subtract,
  toGround,
  type Vec,
} from "../../model/vec.ts";
import { unpack } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { anchorOf, positionAt } from "../units/unit-table.ts";
import { facingOf, type Anchor, type Arrival } from "./anchor.ts";
import { halt, standAndReform } from "./march.ts";
import { barrierOf, isHeld, isLost, LONGEST_WAIT, Stalled } from "./progress.ts";

/** Seconds for which a host's movers must stay on their slots, since they may only be passing through at speed. */
const REST_SECONDS = 0.5;

/** Metres by which a blocked squad draws back from those who block it. */
const STEP_BACK = 1;

/** The most metres by which one that is blocked in a queue draws back from allies. */
const MOST_DRAWN_BACK = 15;

/** Whether a member is yet to stand still on its slot. One that stands and is touched is being shoved. */
const isMovingOrPushed = ({ units }: Field, row: number): boolean =>
  units.shouldMove[row] !== 0 || units.touching[row] !== 0;

/** Reports a settling squad once its members stand on their slots, or once those who do not never will. */
export function checkArrival(field: Field, anchor: Anchor, arrival: Arrival): void {
  const { x, y, intentX, intentY, override } = field.units;
  if (isHeld(field, anchor)) return;
  let coming = 0;
  let gap = 0;
  for (const row of anchor.rows) {
    if (override[row] === MoveOverride.fighting) return;
    if (override[row] !== MoveOverride.none || !isMovingOrPushed(field, row)) continue;
    if (!isLost(field, row)) coming++;
    gap += length(intentX[row] - x[row], intentY[row] - y[row]);
  }
  const seconds = 1 / field.settings.tickRate;
  arrival.waited += seconds;
  if (gap < arrival.leastGap - 0.1) [arrival.leastGap, arrival.waited] = [gap, 0];
  arrival.stood = coming > 0 ? 0 : arrival.stood + seconds;
  const mayDrift = !anchor.walks && arrival.stood < REST_SECONDS;
  if ((coming === 0 && !mayDrift && !(anchor.isTurning && gap === 0)) || arrival.waited >= LONGEST_WAIT)
    field.reports.push({ type: "settled", squad: anchor.id });
}

/** The squad, not its own, that holds up the most of an anchor's members. One that is no ally comes first. */
function blockerOf(field: Field, anchor: Anchor): Anchor | undefined {
  const { blockedBy, stalled } = field.units;
  const others = anchor.rows.flatMap((row) => {
    const squad = stalled[row] >= Stalled.stuck ? field.records[blockedBy[row] - 1]?.squad : undefined;
    if (!squad || squad === anchor.id) return [];
    // An ally who was stopped is in the way only because of those who stopped it.
    const other = anchorOf(field, squad);
    return (field.relations.areAllies(other.side, anchor.side) && barrierOf(field, other)) || other;
  });
  const strangers = others.filter(({ side }) => !field.relations.areAllies(side, anchor.side));
  const counted = [...groupBy(strangers.length > 0 ? strangers : others, ({ id }) => id).values()];
  return counted.length === 0 ? undefined : minBy(counted, (all) => -all.length)[0];
}

/** Reports a squad on its way, most of whose members get nowhere because some have run into those who are no allies. */
export function checkBlocked(field: Field, anchor: Anchor): void {
  const { stalled, override } = field.units;
  let members = 0;
  let held = 0;
  for (const row of anchor.rows) {
    if (override[row] === MoveOverride.fighting) return;
    if (override[row] !== MoveOverride.none) continue;
    members++;
    if (stalled[row] >= Stalled.heldUp) held++;
  }
  if (held === 0 || 2 * held < members) return;
  const blocker = blockerOf(field, anchor);
  if (blocker && !field.relations.areAllies(blocker.side, anchor.side))
    field.reports.push({ type: "blocked", squad: anchor.id });
}

/** Forgets a settled or blocked squad's route. Returns what kept it from its goal, if anything did. */
export function endMarch(field: Field, anchor: Anchor): { march: Blockage; by?: string } | undefined {
  const {
    fallsShort,
    ordered: { to },
  } = assertDefined(anchor.route, "a route");
  const wasStopped = anchor.march !== null;
  // One that was told in the queue who holds the narrows has run into nobody.
  if (wasStopped && anchor.stoppedBy !== undefined) {
    halt(field, anchor);
    drawBackFromAllies(field, anchor);
    return { march: "stuck", by: anchor.stoppedBy };
  }
  anchor.route = anchor.march = anchor.arrival = null;
  anchor.speed = 0;
  const blocker = blockerOf(field, anchor);
  const members = anchor.rows.filter((row) => field.units.override[row] === MoveOverride.none);
  const missing = members.filter((row) => isMovingOrPushed(field, row));
  const isLeftBehind = missing.length > 0 && (wasStopped || 2 * missing.length >= members.length);
  const isWalledOff = isLeftBehind && missing.some((row) => field.detours.get(row)?.isCutOff);
  anchor.stoppedBy = isLeftBehind ? blocker?.id : undefined;
  if (isLeftBehind) moveSlotsToMembers(field, anchor, missing, blocker);
  // A goal inside a wall means the nearest ground. Only ground that is cut off is out of reach.
  const isOutOfReach = fallsShort && field.ground.clearance(to.x, to.y) >= anchor.radius;
  if (isLeftBehind && blocker) return { march: "stuck", by: blocker.id };
  if (isOutOfReach || isWalledOff) return { march: "noPath" };
  return isLeftBehind ? { march: "stuck" } : undefined;
}

/** Moves a squad that has halted in a queue straight back, if that takes it off the ground of those before it. */
function drawBackFromAllies(field: Field, anchor: Anchor): void {
  const facing = facingOf(anchor);
  const most = field.ground.reach(anchor.x, anchor.y, -facing.x, -facing.y, MOST_DRAWN_BACK) - anchor.radius;
  for (let metres = 0; metres < most; metres += STEP_BACK) {
    const pose = { at: advance(anchor, facing, -metres), facing };
    if (field.claims.isFree(anchor, pose)) return standAndReform(field, anchor, pose);
  }
}

/** Brings the slots back to a main body that cannot get to them, and short of whoever bars its way. */
function moveSlotsToMembers(field: Field, anchor: Anchor, rows: number[], blocker?: Anchor): void {
  const points = rows.map((row) => positionAt(field, row));
  const middle = mean(points);
  // Where one of them stands, since their mean may be on the other side of a wall.
  const at = minBy(points, (point) => distance(point, middle));
  const pose = { at, facing: facingOf(anchor) };
  if (!blocker) return standAndReform(field, anchor, pose);
  const toward = direction(
    at,
    minBy(
      blocker.rows.map((row) => positionAt(field, row)),
      (other) => distance(other, at),
    ),
    pose.facing,
  );
  const depth = (point: Vec): number => dot(subtract(point, at), toward);
  const slots = unpack(anchor.layout).map((slot) => depth(toGround(pose, slot)));
  const excess = Math.max(...slots) - Math.max(...points.map(depth)) + STEP_BACK;
  const free = field.ground.reach(at.x, at.y, -toward.x, -toward.y, excess + anchor.radius) - anchor.radius;
  standAndReform(field, anchor, { ...pose, at: advance(at, toward, -Math.max(0, free)) });
}
