import { direction, distance, dot, length, subtract, type Vec } from "../../model/vec.ts";
import type { Walls } from "./walls.ts";

/** Metres. A disc is pushed this much further than it must be, so that rounding never leaves it overlapping. */
const EPSILON = 1e-7;
/** Metres of overlap that a slide may leave in a corner. */
const TOLERANCE = 1e-3;
/** Metres by which one slide eases an overlapping disc out. */
const PUSH_OUT_STEP = 0.05;
/** Metres. Further than a host's wall can be misplaced by sampling, and less than the thinnest wall. */
const PROBE = 0.15;
/** Metres at a time, when a disc is slid up to a goal. */
const STRIDE = 0.4;

/** The eight neighbours: the four straight ones, then the diagonals. */
export const ACROSS = [1, -1, 0, 0, 1, -1, 1, -1];
export const DOWN = [0, 0, 1, -1, 1, -1, -1, 1];

// Working values, so that the calls of every tick allocate nothing. None outlives a call.
const wall: Vec = { x: 0.5, y: 0.5 };
const first: Vec = { x: 0.5, y: 0.5 };
const second: Vec = { x: 0.5, y: 0.5 };

/** Moves a point that has `room` around it, stopping half way to any wall in its path. */
function shift(walls: Walls, at: Vec, dx: number, dy: number, room: number): void {
  const span = length(dx, dy);
  const free = span < room ? Infinity : walls.sweep(at.x, at.y, dx / span, dy / span, span + TOLERANCE, 0);
  const share = free < span + TOLERANCE ? free / span / 2 : 1;
  at.x += dx * share;
  at.y += dy * share;
}

/** Moves a point on the very edge of a wall onto the ground beside it. Returns its clearance. */
function stepOffEdge(walls: Walls, at: Vec): number {
  const { x, y } = at;
  if (!walls.isWalkable(x, y)) return 0;
  let best = 0;
  for (let way = 0; way < 8; way++) {
    const span = way < 4 ? PROBE : PROBE * Math.SQRT1_2;
    const room = walls.clearance(x + ACROSS[way] * span, y + DOWN[way] * span);
    if (room <= best) continue;
    best = room;
    at.x = x + ACROSS[way] * span;
    at.y = y + DOWN[way] * span;
  }
  return best;
}

/** Pushes a disc out of the walls that it overlaps, in place and never through one. Returns its clearance. */
export function pushOut(walls: Walls, at: Vec, radius: number): number {
  let room = walls.clearance(at.x, at.y, wall);
  if (room === 0) {
    if (stepOffEdge(walls, at) === 0) return 0;
    room = walls.clearance(at.x, at.y, wall);
  }
  for (let push = 0; push < 6 && room < radius; push++) {
    const share = (radius + EPSILON - room) / room;
    shift(walls, at, (at.x - wall.x) * share, (at.y - wall.y) * share, room);
    room = walls.clearance(at.x, at.y, wall);
  }
  return room;
}

/** Whether a disc can go straight from a to b, once each end is pushed out of the walls that it overlaps. */
export function isClear(
  walls: Walls,
  ax: number,
  ay: number,
  bx: number,
  by: number,
  radius: number,
): boolean {
  first.x = ax;
  first.y = ay;
  second.x = bx;
  second.y = by;
  const room = Math.min(pushOut(walls, first, radius), pushOut(walls, second, radius));
  return room > 0 && passes(walls, first, second, Math.min(room, radius));
}

/** Whether a disc that fits at both ends can go straight between them. */
export function passes(walls: Walls, a: Vec, b: Vec, radius: number): boolean {
  const span = distance(a, b);
  if (span === 0) return true;
  return (
    walls.sweep(a.x, a.y, (b.x - a.x) / span, (b.y - a.y) / span, span, Math.max(0, radius - EPSILON)) >= span
  );
}

/** Shortens or turns `step` so that a disc slides along walls. Returns false, and leaves it, from inside one. */
export function slide(walls: Walls, x: number, y: number, step: Vec, radius: number): boolean {
  const span = length(step.x, step.y);
  let room = walls.clearance(x, y);
  if (room >= radius + span) return true;
  first.x = x;
  first.y = y;
  if (room === 0) {
    if (stepOffEdge(walls, first) === 0) return false;
  } else {
    const pieces = Math.max(1, Math.ceil(span / Math.max(0.1, radius * 0.6)));
    for (let piece = 0; piece < pieces; piece++) {
      room = slidePiece(walls, first, step.x / pieces, step.y / pieces, radius, room);
    }
  }
  step.x = first.x - x;
  step.y = first.y - y;
  return true;
}

/** Takes a short step and is pushed back out; where that wedges the disc, tries less. Returns its clearance. */
function slidePiece(walls: Walls, at: Vec, dx: number, dy: number, radius: number, room: number): number {
  const span = length(dx, dy);
  const least = Math.min(radius - TOLERANCE, room - EPSILON / 100);
  const isOverlapping = room < radius - 2 * TOLERANCE;
  let wanted = Math.min(radius, room + PUSH_OUT_STEP);
  for (let attempt = 0, share = 1; attempt < 4; attempt++) {
    second.x = at.x;
    second.y = at.y;
    shift(walls, second, dx * share, dy * share, room);
    const after = pushOut(walls, second, wanted);
    const gone = distance(at, second);
    if (after < least || after === 0) {
      // In a passage too narrow for it, a disc may still move without easing out.
      if (isOverlapping && wanted > room) wanted = room - EPSILON;
      else share /= 2;
    } else if (!isOverlapping && gone > span + radius - Math.min(radius, room) + 2 * EPSILON) {
      // Swinging round a corner must not outrun the step.
      share *= (0.98 * span) / gone;
    } else {
      at.x = second.x;
      at.y = second.y;
      return after;
    }
  }
  return room;
}

/** Slides a disc from where it fits to as near a goal as the walls about it allow, a few metres at most. */
export function approach(walls: Walls, from: Vec, goal: Vec, radius: number): Vec {
  let at = from;
  for (let stride = 0; stride < 12; stride++) {
    const step = subtract(goal, at);
    if (walls.clearance(at.x, at.y, wall) < radius + TOLERANCE) {
      // Against a wall, the whole stride goes along it.
      const out = direction(wall, at, step);
      const into = Math.min(0, dot(step, out));
      step.x -= out.x * into;
      step.y -= out.y * into;
    }
    const share = Math.min(1, STRIDE / length(step.x, step.y));
    step.x *= share;
    step.y *= share;
    slide(walls, at.x, at.y, step, radius);
    const next = { x: at.x + step.x, y: at.y + step.y };
    if (pushOut(walls, next, radius) < radius || distance(next, goal) > distance(at, goal) - EPSILON) break;
    at = next;
  }
  return at;
}
