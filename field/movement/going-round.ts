import { distance, dot, length, subtract, type Vec } from "../../model/vec.ts";
import { wayPast, type Disc } from "../../rules/way-past.ts";
import type { Field } from "../field.ts";
import { unitGrid } from "../units/free-spots.ts";
import { clearDetour, headFor, intentAt, positionAt, recordAt } from "../units/unit-table.ts";
import { Overlap } from "./overlap.ts";

/** Metres within which a member looks for a way round. It heeds nobody further off, whom fog of war may hide. */
const REACH = 10;

/** The most units that it heeds: the nearest. */
const MOST_HEEDED = 40;

/** Metres that going round may add to its way. */
const MOST_EXTRA = 12;

/** Metres within which a turn counts as reached. */
const NEAR = 0.3;

export const isGoingRound = ({ units, detours }: Field, row: number): boolean =>
  units.detouring[row] === 1 && detours.get(row)?.from !== undefined;

/** Those near a member who will not make way for it, the nearest first. */
function standersAround(field: Field, row: number, at: Vec, squeezes: boolean): Disc[] {
  const { x, y, radius, walking } = field.units;
  const { side } = recordAt(field, row);
  const isAlly = (other: number): boolean => field.relations.areAllies(side, recordAt(field, other).side);
  const overlapWith = (other: number): number =>
    squeezes && isAlly(other) ? Overlap.squeezing * Math.min(radius[row], radius[other]) : 0;
  const rows = new Set<number>();
  unitGrid(field).some(at, REACH, (other) => {
    const isFirm = !walking[other] || !isAlly(other);
    if (other !== row && isFirm && length(x[other] - at.x, y[other] - at.y) < REACH) rows.add(other);
    return false;
  });
  return [...rows]
    .sort((a, b) => a - b)
    .map((other) => ({ x: x[other], y: y[other], radius: radius[row] + radius[other] - overlapWith(other) }))
    .sort((a, b) => distance(a, at) - distance(b, at));
}

/** Sends a member round those who stand between it and its place, if there is a short way. Returns whether there is. */
export function goRound(field: Field, row: number, squeezes: boolean): boolean {
  const { ground, units } = field;
  if (isGoingRound(field, row)) clearDetour(field, row);
  const [at, slot, radius] = [positionAt(field, row), intentAt(field, row), units.radius[row]];
  const isClear = (from: Vec, to: Vec): boolean =>
    ground.isOpen || ground.isClear(from.x, from.y, to.x, to.y, 0.9 * radius);
  const goal = units.detouring[row] && !isClear(at, slot) ? { x: units.viaX[row], y: units.viaY[row] } : slot;
  const standers = standersAround(field, row, at, squeezes);
  if (standers.length === 0) return false;
  // A line must be seen to end, and not merely to pass out of reach.
  const known = standers.length > MOST_HEEDED ? distance(standers[MOST_HEEDED], at) : REACH;
  const within = known - standers[0].radius;
  const canTurnAt = (turn: Vec): boolean =>
    distance(turn, at) < within && ground.clearance(turn.x, turn.y) >= radius;
  const longest = distance(at, goal) + MOST_EXTRA;
  const points = wayPast(at, goal, standers.slice(0, MOST_HEEDED), { canTurnAt, isClear }, longest);
  if (!points?.length) return false;
  clearDetour(field, row);
  field.detours.set(row, { points, reached: true, isCutOff: false, from: at });
  return headFor(field, row, points[0]);
}

/** Has a member that is going round others head for its next turn, or for its place after the last. */
export function keepGoingRound(field: Field, row: number): void {
  const way = field.detours.get(row);
  if (!way?.from) return;
  const at = positionAt(field, row);
  const [turn, next] = way.points;
  const hasPassed = distance(at, turn) < NEAR || dot(subtract(turn, at), subtract(turn, way.from)) < 0;
  if (!field.units.shouldMove[row] || (hasPassed && !next)) return clearDetour(field, row);
  if (!hasPassed) return;
  way.from = way.points.shift();
  headFor(field, row, next);
}
