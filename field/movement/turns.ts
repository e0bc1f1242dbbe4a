import { assertDefined } from "../../model/assert.ts";
import { minBy } from "../../model/min-by.ts";
import { distance } from "../../model/vec.ts";
import { gapTo } from "../../rules/footprint.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { meanPosition } from "../units/unit-table.ts";
import { brakingDistance, type Anchor } from "./anchor.ts";
import { barrierAhead, listStopped } from "./barred.ts";
import { shiftFor } from "./keep-side.ts";
import { isSearching } from "./legs.ts";
import { isStillIn, makeWay } from "./making-way.ts";
import { listComers, type Comer, type Rival } from "./queues.ts";
import { BERTH, firstWithin, sweepOf, type Section } from "./sweeps.ts";

/** Where along its corridor a squad's anchor must stop, and the squad that it stops for. */
type Stop = { along: number; by: Anchor };

/** Metres before a narrows' funnel, beside its half-width, at which a squad stands for those who come the other way. */
const STAND_OFF = 3;

/** Seconds ahead that a squad looks beyond where it could stop, and the metres more that it needs to stop waiting. */
const LOOK_SECONDS = 0.35;
const CLEAR_ROAD = 1.5;

/** Metres. With less between them, two squads that converge would keep changing places. */
const WELL_AHEAD = 3;

/** A squad that is free to go, and does not come so many metres in so many seconds, loses its turn until it does. */
const PROGRESS = 1.5;
const IDLE_SECONDS = 3;

/** Seconds after which squads that only wait for one another go on regardless. */
const LOCKED_SECONDS = 8;

/** A change of direction is slow, so one more squad goes at a time for every so many that wait on the far side. */
const WAITING_PER_SQUAD = 3;

/** Reviews between looks for squads that stand in a narrows. */
const MAKING_WAY_REVIEWS = 4;

/** Works out who waits for whom at every narrows, and reports the squads that must begin or cease to wait. */
export function reviewTurns(field: Field, tick: number, seconds: number): void {
  const comers = listComers(field, tick);
  if (Math.round(tick / (seconds * field.settings.tickRate)) % MAKING_WAY_REVIEWS === 0)
    makeWay(field, comers);
  for (const comer of comers) overtake(comer);
  const stops = new Map<Anchor, Stop | undefined>();
  const shifts = new Map<Anchor, number>();
  const leavers = comers.length > 0 ? [...field.awake].filter(({ standsAside }) => standsAside) : [];
  for (const comer of comers) {
    const { anchor } = comer;
    const stop = nearer(stopForRivals(comer), stopForLeavers(field, comer, leavers));
    stops.set(anchor, nearer(stops.get(anchor), nearer(stop, stopForOpposing(comer, stop))));
    if (!shifts.get(anchor)) shifts.set(anchor, shiftFor(field, comer));
  }
  breakRings(stops);
  for (const anchor of field.awake) {
    const { march } = anchor;
    if (!stops.has(anchor) && !isSearching(field, anchor)) anchor.turn = null;
    if (!march?.corridor) continue;
    let stop = stops.get(anchor);
    if (stop && stop.along >= march.end) stop = undefined;
    if (stops.has(anchor) && noteDelay(field, anchor, stop?.by, seconds)) stop = undefined;
    march.wantedShift = shifts.get(anchor) ?? 0;
    march.stopAt = stop?.along ?? march.end;
    march.waitsFor = stop?.by.id ?? null;
    if (march.isWaiting !== (stop !== undefined))
      field.reports.push({ type: stop ? "mustWait" : "mayGo", squad: anchor.id });
  }
  if (comers.length > 0) reportBarred(field, comers);
}

/** Where squads would wait for each other in a ring, the one that came first goes on. */
function breakRings(stops: Map<Anchor, Stop | undefined>): void {
  const seen = new Set<Anchor>();
  for (const first of stops.keys()) {
    const chain: Anchor[] = [];
    let next: Anchor | undefined = first;
    for (; next && !seen.has(next); next = stops.get(next)?.by) {
      seen.add(next);
      chain.push(next);
    }
    if (!next || !chain.includes(next)) continue;
    const ring = chain.slice(chain.indexOf(next));
    stops.set(
      minBy(ring, ({ turn }) => turn?.ticket ?? Infinity),
      undefined,
    );
  }
}

/** Ends the marches of those who queue for a narrows that has proved to be held, or come up to those whom it stopped. */
function reportBarred(field: Field, comers: Comer[]): void {
  const stopped = listStopped(field);
  for (const comer of comers) {
    const { anchor, march, front, rivals } = comer;
    const barrier = barrierAhead(field, comer, stopped);
    if (!barrier) continue;
    const ahead = sweepOf(comer, front, front + lookOf(comer) + CLEAR_ROAD, 1);
    const meets = ({ claim }: Anchor): boolean =>
      claim !== null && ahead.some(({ x, y, half }) => gapTo(claim, x, y) < half + anchor.radius);
    const isInQueue = march.isWaiting || rivals.some(({ other }) => other.march.isWaiting);
    if (!isInQueue && ![...stopped.keys()].some(meets)) continue;
    anchor.stoppedBy = barrier.id;
    field.reports.push({ type: "mayGo", squad: anchor.id }, { type: "blocked", squad: anchor.id });
  }
}

/** Has a marching squad stop where its turn requires, or no longer. */
export function setWaiting({ march }: Anchor, isWaiting: boolean): void {
  assertDefined(march, "a march").isWaiting = isWaiting;
}

const nearer = (a: Stop | undefined, b: Stop | undefined): Stop | undefined =>
  !a || (b && b.along < a.along) ? b : a;

const hasLostTurn = ({ turn }: Comer): boolean => turn.idled >= IDLE_SECONDS;
const isThrough = ({ rear, narrows }: Comer): boolean => rear > narrows.to - (narrows.mouth - narrows.from);

/** Metres ahead of its front in which a squad must know of any cause to stop. */
const lookOf = ({ anchor, march }: Comer): number =>
  brakingDistance(anchor) + LOOK_SECONDS * march.pace + (march.isWaiting ? CLEAR_ROAD : 0);

/** Of two that go the same way the first in the queue goes first, and of two that meet, the one that comes out. */
function givesWayTo(own: Comer, { other, isOpposing, lead }: Rival): boolean {
  if (hasLostTurn(other)) return false;
  if (isOpposing)
    return other.narrows.hasRight && own.front < own.narrows.from && (!own.narrows.hasRight || lead > 0);
  if (own.narrows.hasRight !== other.narrows.hasRight) return other.narrows.hasRight;
  return other.turn.ticket < own.turn.ticket;
}

/** A squad that is well ahead of one that came before it takes that one's ticket. */
function overtake({ turn, rivals }: Comer): void {
  for (const { other, isOpposing, lead } of rivals)
    if (!isOpposing && lead < -WELL_AHEAD && other.turn.ticket < turn.ticket)
      [turn.ticket, other.turn.ticket] = [other.turn.ticket, turn.ticket];
}

/** Where a squad must stop to keep off the ground that those before it have yet to cover. */
function stopForRivals(own: Comer): Stop | undefined {
  let ahead: Section[] | undefined;
  let stop: Stop | undefined;
  for (const rival of own.rivals) {
    if (!givesWayTo(own, rival)) continue;
    const { other } = rival;
    ahead ??= sweepOf(own, own.front, Math.min(own.front + lookOf(own), own.corridor.length), 0.3);
    const margin = own.anchor.radius + other.anchor.radius + BERTH;
    const met = firstWithin(ahead, sweepAhead(other), margin);
    if (met) stop = nearer(stop, { along: met.along - 0.3 - own.anchor.extent.front, by: other.anchor });
  }
  return stop;
}

/** Where a squad must stop while allies who stand aside for it are still in the narrows. */
function stopForLeavers(field: Field, own: Comer, leavers: Anchor[]): Stop | undefined {
  const line = own.narrows.from - own.anchor.extent.front;
  if (own.front > own.narrows.mouth || line - own.march.along > lookOf(own)) return undefined;
  const by = leavers.find((other) => isStillIn(field, other, own));
  return by && { along: line, by };
}

/** The ground that a squad covers from now until it is well through. What it would leave while braking is free already, unless its rear lags. */
function sweepAhead(comer: Comer): Section[] {
  const { anchor, march, rear, front, narrows } = comer;
  const to = Math.min(Math.max(narrows.to, front) + 2 * STAND_OFF, march.end + anchor.extent.front);
  const lag = Math.max(0, march.along - anchor.extent.rear - rear - 0.5);
  const from = Math.min(rear + Math.max(0, brakingDistance(anchor) - 2 * lag), front);
  return (comer.sweep ??= sweepOf(comer, from, to, 2 * anchor.radius + BERTH));
}

/** Gives a squad the right of way if it is its turn. If not, says where it stands off. `behind` is where it stops anyway. */
function stopForOpposing(own: Comer, behind: Stop | undefined): Stop | undefined {
  const { anchor, march, narrows, front } = own;
  // One that is in the gap already can only go on.
  if (front > narrows.mouth) narrows.hasRight = true;
  else if (hasLostTurn(own)) narrows.hasRight = false;
  const line = narrows.from - STAND_OFF - anchor.extent.halfWidth - anchor.extent.front;
  if (narrows.hasRight || line - march.along > lookOf(own)) return undefined;

  const opposing = own.rivals.flatMap(({ other, isOpposing }) =>
    isOpposing && !isThrough(other) && !hasLostTurn(other) ? [other] : [],
  );
  const batch = Math.ceil(opposing.length / WAITING_PER_SQUAD);
  const first =
    opposing.find((other) => other.narrows.hasRight) ??
    opposing.find((other) => other.march.isWaiting && other.narrows.passedOver >= batch);
  if (first) return { along: line, by: first.anchor };
  if (behind && behind.along < Math.max(line, march.along)) return undefined;
  const before = own.rivals.find(
    (rival) => !rival.isOpposing && !rival.other.narrows.hasRight && givesWayTo(own, rival),
  );
  if (before) return opposing.length > 0 ? { along: line, by: before.other.anchor } : undefined;
  narrows.hasRight = true;
  narrows.passedOver = 0;
  for (const { other, isOpposing } of own.rivals)
    other.narrows.passedOver = isOpposing ? other.narrows.passedOver + 1 : 0;
}

/** Counts the seconds in which a squad gets nowhere. Returns whether it waits in a ring in which nobody does. */
function noteDelay(field: Field, anchor: Anchor, waitsFor: Anchor | undefined, seconds: number): boolean {
  const turn = assertDefined(anchor.turn, "a turn");
  const at = meanPosition(field, anchor.rows);
  if (distance(turn.at, at) >= PROGRESS) Object.assign(turn, { at, idled: 0, locked: 0 });
  if (turn.locked >= LOCKED_SECONDS) return true;
  const ahead = waitsFor?.turn;
  // Allies do better to wait behind a fight for the gap than to press into it.
  const { march, rows, extent } = anchor;
  const isInTheGap = march?.narrows.some(
    ({ from, to }) => march.along + extent.front > from && march.along - extent.rear < to,
  );
  if (isInTheGap && rows.some((row) => field.units.override[row] === MoveOverride.fighting)) turn.idled = 0;
  else if (!waitsFor) turn.idled += seconds;
  turn.locked = ahead ? Math.min(turn.locked, ahead.locked) + seconds : 0;
  return false;
}
