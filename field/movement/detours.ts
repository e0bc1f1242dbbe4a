import { clamp, distance, length, type Vec } from "../../model/vec.ts";
import { gapAlong } from "../../rules/footprint.ts";
import type { Field } from "../field.ts";
import type { FoundPath } from "../navigation/ground.ts";
import { MoveOverride } from "../units/columns.ts";
import { clearDetour, headFor, intentAt, positionAt } from "../units/unit-table.ts";
import { isYetToFallIn, type Anchor } from "./anchor.ts";
import { Lane, trackAlong, type Corridor } from "./corridor.ts";
import { isGoingRound } from "./going-round.ts";
import { wallsFor } from "./lay-corridor.ts";
import { Stalled } from "./progress.ts";

/** Metres from its slot beyond which the end of a path leaves a member cut off. */
const CUT_OFF = 2;

/** Metres along the corridor at which a member looks for a point to head for, the furthest first. */
const LOOKAHEADS = [6, 3, 1.5, 0];

/** Metres. A member further than this behind its slot keeps to the corridor even if it can see the slot. */
const MOST_SHORTCUT = 12;

/** Metres before the goal at which a member makes its own way to its slot, which may lie well to one side. */
const LAST_STRETCH = 6;

const lane = new Lane();

/** Gives each member that cannot see where it should stand a point to head for. */
export function findDetours(field: Field, anchor: Anchor): void {
  const { x, y, intentX, intentY, shouldMove, detouring, along, place, override, room } = field.units;
  const march = anchor.march ?? anchor.arrival?.after;
  const marching = anchor.march !== null;
  for (const row of anchor.rows) {
    const gap = length(intentX[row] - x[row], intentY[row] - y[row]);
    let corridor = override[row] === MoveOverride.none && place[row] >= 0 ? march?.corridor : null;
    // Once the slots lie at the goal, a member that has left the corridor does not go back to it.
    if (corridor && !marching && along[row] > corridor.goal - LAST_STRETCH) corridor = null;
    let slotAlong = 0;
    if (march && corridor) {
      slotAlong = marching ? march.along + anchor.offsets[2 * place[row] + 1] : corridor.goal;
      const isOnSlot = gap < 0.5 && !(marching && isYetToFallIn(anchor, march, along[row], place[row]));
      along[row] = isOnSlot ? slotAlong : trackAlong(corridor, along[row], x[row], y[row]);
      // The corridor takes no account of trees, so it is no guide round one.
      if (
        gap > 0.1 &&
        corridor.trees.length > 0 &&
        !wouldMingle(field, anchor, row) &&
        onlyTreesHide(field, anchor, row)
      )
        corridor = null;
    }
    if (isGoingRound(field, row)) continue;
    if (corridor) {
      const isFarBehind = marching && !field.detours.has(row) && slotAlong - along[row] > MOST_SHORTCUT;
      const mustKeepToIt = isFarBehind || (gap > 1 && wouldMingle(field, anchor, row));
      if (mustKeepToIt && followCorridor(field, anchor, row, corridor, slotAlong)) continue;
    }
    if (!shouldMove[row] || gap <= Math.max(0.1, room[row]) || sees(field, row, intentX[row], intentY[row])) {
      if (detouring[row] || field.memberSearches.jobs.has(row)) clearDetour(field, row);
      if (corridor && !marching) along[row] = corridor.goal;
    } else if (
      !followDetour(field, row) &&
      !(corridor && followCorridor(field, anchor, row, corridor, slotAlong))
    ) {
      requestDetour(field, row);
    }
  }
}

/** Takes the result of a member's search. */
export function takeDetour(field: Field, row: number, path: FoundPath): number {
  const { points, reached } = path;
  const isCutOff = !reached && distance(points[points.length - 1], intentAt(field, row)) > CUT_OFF;
  field.detours.set(row, { points: points.slice(Math.min(1, points.length - 1)), reached, isCutOff });
  followDetour(field, row);
  return 0;
}

/** Whether the straight way to a member's slot leads through a squad that its own goes round. */
function wouldMingle(field: Field, { route }: Anchor, row: number): boolean {
  return (
    route !== null &&
    route.bystanders.some(
      ({ print, isWall }) =>
        isWall && gapAlong(print, positionAt(field, row), intentAt(field, row)) < field.units.radius[row],
    )
  );
}

function onlyTreesHide(field: Field, anchor: Anchor, row: number): boolean {
  const { x, y, intentX, intentY, radius } = field.units;
  return (
    !sees(field, row, intentX[row], intentY[row]) &&
    wallsFor(field, anchor).isClear(x[row], y[row], intentX[row], intentY[row], radius[row])
  );
}

/** Has a member find a path to a point, and make for its place again from there. */
export function detourBy(field: Field, row: number, via: Vec): void {
  clearDetour(field, row);
  field.units.stalled[row] = 0;
  field.memberSearches.ask(row, positionAt(field, row), via, field.units.radius[row]);
}

function sees({ ground, units }: Field, row: number, toX: number, toY: number): boolean {
  return ground.isClear(units.x[row], units.y[row], toX, toY, units.radius[row] - 0.06);
}

function followCorridor(
  field: Field,
  anchor: Anchor,
  row: number,
  corridor: Corridor,
  slotAlong: number,
): boolean {
  const { x, y, along, place } = field.units;
  const toGo = slotAlong - along[row];
  if (Math.abs(toGo) < 1) return false;
  const across = anchor.march ? anchor.offsets[2 * place[row]] : 0;
  for (const lead of LOOKAHEADS) {
    // Its own lane first, so that a column keeps its files; then the middle.
    for (let share = across === 0 ? 0 : 1; share >= 0; share--) {
      lane.shift = share * (anchor.march?.shift ?? 0);
      lane.at(
        corridor,
        along[row] + clamp(toGo, -lead, lead),
        across * share,
        anchor.extent.halfWidth * share,
      );
      if (length(lane.x - x[row], lane.y - y[row]) > 0.6 && sees(field, row, lane.x, lane.y))
        return headFor(field, row, lane);
    }
  }
  return false;
}

function followDetour(field: Field, row: number): boolean {
  const way = field.detours.get(row);
  if (!way) return false;
  const { points } = way;
  const at = positionAt(field, row);
  const isOpen = (to: Vec): boolean => field.ground.isClear(at.x, at.y, to.x, to.y, 0.1);
  // Someone may be standing on the corner itself, so being near it will do.
  const hasPassed = (corner: Vec, next: Vec): boolean =>
    sees(field, row, next.x, next.y) || (distance(at, corner) < 0.7 && isOpen(next));
  while (points.length > 1 && hasPassed(points[0], points[1])) points.shift();
  // Of several who are cut off together, only one can stand on the nearest spot. The rest stop pressing for it.
  if (!way.reached && field.units.stalled[row] >= Stalled.stuck) points.splice(0, points.length, at);
  const isAtEnd = points.length === 1 && distance(at, points[0]) < 0.3;
  // A slot on the march moves on, and leaves the end of a path behind.
  const isStale =
    (points.length === 1 || field.units.stalled[row] >= Stalled.squeezes) &&
    distance(points[points.length - 1], intentAt(field, row)) > CUT_OFF;
  if (isOpen(points[0]) && !((isAtEnd || isStale) && way.reached)) return headFor(field, row, points[0]);
  clearDetour(field, row);
  return false;
}

function requestDetour(field: Field, row: number): void {
  const { intentX, intentY, radius, detouring } = field.units;
  detouring[row] = 0;
  if (field.memberSearches.jobs.has(row)) return;
  field.memberSearches.ask(row, positionAt(field, row), { x: intentX[row], y: intentY[row] }, radius[row]);
}
