import { add, distance, length, toOffset } from "../../model/vec.ts";
import { extentOf, offsetAt, pack } from "../../rules/offsets.ts";
import type { Field } from "../field.ts";
import { MoveOverride, Touching, type Units } from "../units/columns.ts";
import { anchorAt, clearDetour } from "../units/unit-table.ts";
import { facingOf, ownOffsets, type Anchor } from "./anchor.ts";
import { goRound, keepGoingRound } from "./going-round.ts";

/** Seconds without progress after which a member… */
export const Stalled = {
  /** …lets one who is ahead of it go first. */
  givesWay: 0.25,
  /** …counts as held up, and turns sideways to pass allies where there is plainly no other way. */
  heldUp: 0.6,
  /** …changes places with a squad mate who stands in its way, since squeezing past has failed. */
  changesPlaces: 1.2,
  /** …stands where it is, if a host's mover has brought it near its place. */
  nearEnough: 1.2,
  /** …takes the ground that it stands on for its slot, if someone else stands on the real one. */
  movesSlot: 1.6,
  /** …no longer slows its squad. */
  stuck: 2,
  /** …turns sideways to pass allies anywhere. */
  squeezes: 3,
  /** …is not waited for at all. */
  lost: 5,
} as const;

/** The share of its intended way that a member must cover to count as progress. */
const LEAST_PROGRESS = 0.2;

/** Metres a second. A unit that jostles on one spot is slower. */
const BRISK = 0.8;

/** Waiting in a crowd that moves is a queue, and counts this much toward being stuck. */
const QUEUEING = 0.1;

/** Reviews for which a unit goes on squeezing, which is long enough to get through: about 1 s. */
const SQUEEZING_REVIEWS = 8;

/** Metres by which the one who bars a unit's way must draw off before it tries again. */
const ROOM_TO_RETRY = 0.3;

/** The least seconds between the looks for a way of one who has given up. */
const RETRY_SECONDS = 4;

/** Seconds for which a squad waits for members who get no nearer, before it goes on or ends its move. */
export const LONGEST_WAIT = 30;

/** Seconds after which those who stand stop yielding to pushes. An overlap among others who cannot move may never clear. */
export const LONGEST_SHOVING = 4;

/** Seconds after which members who go to and fro in search of a way past others make do with where they are. After half of them, they wait for the others to go. */
const LONGEST_PRESSING = 20;

/** Seconds for which a marching squad is jostled out of its ranks before its members take the nearest slots instead. */
const RANKS_MIXED = 1.5;

/** Notes how far each member has come in the `seconds` since its last review. */
export function noteProgress(field: Field, anchor: Anchor, seconds: number): void {
  const { units } = field;
  const { x, y, markX, markY, intentX, intentY, intentSpeed, shouldMove, stalled, touching } = units;
  const { squeezes, blockedBy } = units;
  const isOnStraightMarch = anchor.march?.corridor === null;
  let isPressing = false;
  for (let member = 0; member < anchor.rows.length; member++) {
    const row = anchor.rows[member];
    if (!anchor.march && hasGivenUp(units, row)) {
      if (!isStillBarred(field, row)) stalled[row] = blockedBy[row] = 0;
      else tryAgain(field, anchor, member, seconds);
      continue;
    }
    const wasHindered = touching[row] + blockedBy[row] !== 0;
    if (touching[row] === 0 && shouldMove[row]) blockedBy[row] = 0;
    const gap = length(intentX[row] - x[row], intentY[row] - y[row]);
    const movedX = x[row] - markX[row];
    const movedY = y[row] - markY[row];
    // One whom its own weight carries the wrong way, or who must turn first, is not held up by anything.
    const isFree = anchor.walks && !wasHindered;
    // Nor is one whom a host's mover carries briskly, whichever way.
    const hasOvershot = !anchor.walks && length(movedX, movedY) > BRISK * seconds;
    const made = isFree || hasOvershot ? length(movedX, movedY) : headway(units, row, gap);
    const isTurning =
      touching[row] === 0 &&
      units.facingX[row] * units.lookX[row] + units.facingY[row] * units.lookY[row] < 0.9;
    markX[row] = x[row];
    markY[row] = y[row];
    if (units.detouring[row]) keepGoingRound(field, row);
    const was = stalled[row];
    if (squeezes[row] > 0) squeezes[row]--;
    // One who has arrived, and is kept from the last centimetres by another, would press on for ever.
    const isBlocked = anchor.route
      ? !anchor.march && touching[row] === Touching.stander
      : touching[row] !== 0;
    if (isBlocked && gap <= anchor.arrivalRadius) shouldMove[row] = 0;
    if (!anchor.route && shouldMove[row] && touching[row]) {
      if (squeezes[row] === 0 || made < BRISK * seconds) isPressing = true;
      if (anchor.pressedFor >= LONGEST_PRESSING) moveSlotToMember(field, anchor, row);
      else if (anchor.pressedFor >= LONGEST_PRESSING / 2 && blockedBy[row] !== 0 && squeezes[row] === 0) {
        stalled[row] = Stalled.lost;
        continue;
      }
    }
    if (
      isOnStraightMarch &&
      touching[row] &&
      gap > anchor.spacing / 2 &&
      units.override[row] === MoveOverride.none
    )
      isPressing = true;
    const keepsUp = anchor.march !== null && gap < 0.05;
    if (
      !shouldMove[row] ||
      keepsUp ||
      isTurning ||
      made > LEAST_PROGRESS * Math.min(intentSpeed[row], 2) * seconds
    ) {
      // It fades slowly, so that one who only rocks to and fro still comes to be seen as stalled.
      stalled[row] = was >= Stalled.stuck ? 1 : Math.max(0, was - seconds / 2);
      continue;
    }
    const isQueueing = (touching[row] & Touching.mover) !== 0 && was > Stalled.movesSlot;
    const now = Math.min(Stalled.lost + 1, was + seconds * (isQueueing ? QUEUEING : 1));
    stalled[row] = now;
    if (blockedBy[row] !== 0 && now >= secondsToSqueeze(field, anchor, row, blockedBy[row] - 1))
      squeezes[row] = SQUEEZING_REVIEWS;
    // It looks once for each second that it is held up.
    const looks = Math.floor(now - Stalled.givesWay) > Math.floor(was - Stalled.givesWay);
    if (looks && isBarred(field, anchor, row)) goRound(field, row, squeezes[row] > 0);
    if (anchor.march || !anchor.walks || (touching[row] && changePlaces(field, anchor, row))) continue;
    // With nobody in the way it is a wall: the slot is where the member stood while it squeezed past someone.
    const radii = touching[row] & Touching.stander ? 4 : touching[row] ? 2 : 1;
    const isCrowdedOut = gap < radii * units.radius[row];
    if (now >= Stalled.movesSlot && isCrowdedOut) moveSlotToMember(field, anchor, row);
  }
  if (isPressing) anchor.pressedFor += seconds;
  if (anchor.march && anchor.pressedFor >= RANKS_MIXED) {
    anchor.pressedFor = 0;
    field.reports.push({ type: "turned", squad: anchor.id });
  }
}

/** Metres that a member has come since its last review toward where it heads. Its step may lead aside, round another. */
function headway(units: Units, row: number, gap: number): number {
  const { x, y, detouring } = units;
  const isOnItsWay = detouring[row] === 1 || gap > units.radius[row];
  const wayX = isOnItsWay ? (detouring[row] ? units.viaX : units.intentX)[row] - x[row] : units.stepX[row];
  const wayY = isOnItsWay ? (detouring[row] ? units.viaY : units.intentY)[row] - y[row] : units.stepY[row];
  return (
    ((x[row] - units.markX[row]) * wayX + (y[row] - units.markY[row]) * wayY) / (length(wayX, wayY) + 1e-9)
  );
}

/** Metres between centres within which a squad that stopped another is taken to bar the way still. */
const BARS_WITHIN = 40;

/** The squad, no ally, that ended an anchor's last march and is still there. */
export function barrierOf({ anchors, relations }: Field, anchor: Anchor): Anchor | undefined {
  const other = anchor.stoppedBy === undefined ? undefined : anchors.get(anchor.stoppedBy);
  const bars =
    other && !relations.areAllies(other.side, anchor.side) && distance(other, anchor) < BARS_WITHIN;
  return bars ? other : undefined;
}

/** Whether a member has long been kept from its place by someone who stands firm, and so waits for them to go. */
export const hasGivenUp = ({ stalled, blockedBy }: Units, row: number): boolean =>
  blockedBy[row] !== 0 && stalled[row] >= Stalled.lost;

/** Whether a member is kept from its slot by one who is no ally, or by another squad's that it has failed to squeeze past. */
function isBarred({ units, records, relations }: Field, { id, side }: Anchor, row: number): boolean {
  const other = records[units.blockedBy[row] - 1];
  if (!other || units.override[row] !== MoveOverride.none) return false;
  return (
    !relations.areAllies(other.side, side) || (other.squad !== id && units.stalled[row] >= Stalled.stuck)
  );
}

/** Has a member who has given up look for a way every few seconds. Squad mates do so at different times, or they would wedge each other again. */
function tryAgain(field: Field, anchor: Anchor, member: number, seconds: number): void {
  const { stalled, blockedBy, override } = field.units;
  const row = anchor.rows[member];
  if (anchor.pressedFor >= LONGEST_PRESSING / 2 || override[row] !== MoveOverride.none) return;
  stalled[row] += seconds;
  if (stalled[row] < Stalled.lost + RETRY_SECONDS + (member % RETRY_SECONDS)) return;
  stalled[row] = Stalled.lost;
  const maySqueeze = secondsToSqueeze(field, anchor, row, blockedBy[row] - 1) < Infinity;
  if (!goRound(field, row, true) && !maySqueeze) return;
  stalled[row] = blockedBy[row] = 0;
  // Tries count as pressing, so that they come to an end.
  anchor.pressedFor += seconds;
}

function isStillBarred({ units: { x, y, radius, blockedBy }, records }: Field, row: number): boolean {
  const other = blockedBy[row] - 1;
  const gap = length(x[other] - x[row], y[other] - y[row]) - radius[row] - radius[other];
  return records[other] !== null && gap < ROOM_TO_RETRY;
}

/** The clearance at some metres to one side of another, across the way that a member means to go. */
export function roomBeside(
  { units: { x, y, stepX, stepY }, ground }: Field,
  row: number,
  other: number,
  across: number,
): number {
  const share = across / (length(stepX[row], stepY[row]) + 1e-9);
  return ground.clearance(x[other] + share * stepY[row], y[other] - share * stepX[row]);
}

/** How long a member is held up by another before it turns sideways to get past. */
function secondsToSqueeze(field: Field, anchor: Anchor, row: number, other: number): number {
  const { override, radius } = field.units;
  const record = field.records[other];
  // Nobody pushes through to a fight, and squad mates on their slots change places instead.
  if (
    !record ||
    !field.relations.areAllies(record.side, anchor.side) ||
    override[row] === MoveOverride.fighting
  )
    return Infinity;
  if (override[other] === MoveOverride.fighting) return Infinity;
  if (record.squad === anchor.id && override[row] + override[other] === MoveOverride.none) return Infinity;
  const theirs = anchorAt(field, other);
  if (theirs && barrierOf(field, theirs)) return Infinity;
  const needed = radius[row] + radius[other];
  const filesAreClosed = (theirs?.spacing ?? Infinity) < 1.6 * needed;
  const isWalledIn = [needed, -needed].every(
    (across) => roomBeside(field, row, other, across) < radius[row] / 2,
  );
  const standsInAGap =
    !field.units.walking[other] &&
    theirs !== undefined &&
    theirs.id !== anchor.id &&
    field.ground.clearance(theirs.x, theirs.y) < extentOf(theirs.layout).halfWidth + needed;
  if (isWalledIn || standsInAGap) return Stalled.heldUp;
  // Those who go for one enemy want the same ground, so there is no room for them further in.
  if (anchor.isAttacking && theirs?.isAttacking) return Infinity;
  return filesAreClosed ? Stalled.heldUp : Stalled.squeezes;
}

/** Swaps the slots of a member and the squad mate who blocks its way, so that the mate walks on instead. */
function changePlaces(field: Field, anchor: Anchor, row: number): boolean {
  const { blockedBy, place, override, shouldMove, stalled } = field.units;
  const other = blockedBy[row] - 1;
  const isSquadMate = field.records[other]?.squad === anchor.id && !shouldMove[other];
  if (!isSquadMate || stalled[row] < Stalled.changesPlaces) return false;
  if (
    [row, other].some(
      (member) =>
        override[member] !== MoveOverride.none || place[member] < 0 || field.adjustments.has(member),
    )
  )
    return false;
  if (!anchor.route) {
    // With no march to end it, two who are both blocked could change places for ever, so it counts as shoving.
    if (anchor.shovedFor >= LONGEST_SHOVING) return false;
    anchor.shovedFor += 1 / anchor.rows.length;
  }
  const mine = anchor.offsets.slice(2 * place[row], 2 * place[row] + 2);
  ownOffsets(anchor).copyWithin(2 * place[row], 2 * place[other], 2 * place[other] + 2);
  anchor.offsets.set(mine, 2 * place[other]);
  shouldMove[other] = 1;
  stalled[row] = 0;
  clearDetour(field, row);
  return true;
}

/** Moves a member's slot, or whatever has taken it off its slot, to where it stands. */
export function moveSlotToMember({ units, adjustments }: Field, anchor: Anchor, row: number): void {
  const { x, y, intentX, intentY, place, override } = units;
  const shift = toOffset(
    { at: { x: intentX[row], y: intentY[row] }, facing: facingOf(anchor) },
    { x: x[row], y: y[row] },
  );
  intentX[row] = units.goalX[row] = x[row];
  intentY[row] = units.goalY[row] = y[row];
  if (override[row] !== MoveOverride.none || place[row] < 0) return;
  const adjustment = adjustments.get(row);
  if (adjustment?.offset) adjustment.offset = add(adjustment.offset, shift);
  else ownOffsets(anchor).set(pack([add(offsetAt(anchor.offsets, place[row]), shift)]), 2 * place[row]);
}

/** Whether a squad has given up waiting for a member: it has long made no progress, or no way leads to its slot. */
export const isLost = ({ units, detours }: Field, row: number): boolean =>
  units.stalled[row] >= Stalled.lost || (units.detouring[row] === 1 && detours.get(row)?.isCutOff === true);

/** Whether modifiers hold every member where it stands, so that a march has to wait. */
export const isHeld = ({ units: { override } }: Field, { rows }: Anchor): boolean =>
  rows.every((row) => override[row] === MoveOverride.held);
