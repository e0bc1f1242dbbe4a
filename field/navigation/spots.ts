import FlatQueue from "flatqueue";
import { distance, type Vec } from "../../model/vec.ts";
import { approach, passes, pushOut } from "./disc.ts";
import { Frontier } from "./frontier.ts";
import { pairKey } from "./patch-cache.ts";
import type { Walls } from "./walls.ts";
import { Waypoints, type Square } from "./waypoints.ts";

/** On open ground, the most by which a walk along links is longer than the straight line. */
const GRID_DETOUR = 1.0824;
/** Metres. Spots are never packed closer. */
const LEAST_GAP = 0.05;

/** A point itself, or where a push out of the walls that it overlaps leaves it, if a disc fits there. */
export function fitted(walls: Walls, at: Vec, radius: number): Vec | null {
  const spot = { x: at.x, y: at.y };
  const room = pushOut(walls, spot, radius);
  return room > 0 && room >= radius ? spot : null;
}

/** The nearest point where a disc fits. From ground beside a wall, it is on the same side if there is room. */
export function nearestSpot(walls: Walls, at: Vec, radius: number): Vec | null {
  if (walls.source.faultNear?.(at) !== undefined) return null;
  let best = fitted(walls, at, radius);
  if (best) return best;
  const waypoints = new Waypoints(walls, radius);
  let least = Infinity;
  let visitsLeft = walls.source.visitLimit;
  let tries = 12;
  for (const { column, row } of waypoints.squaresAround(at)) {
    if (visitsLeft-- === 0 || distance(at, waypoints.middle(column, row)) > least + walls.square) break;
    const point = waypoints.at(column, row);
    if (!point) continue;
    const spot = approach(walls, point, at, radius);
    if (distance(spot, at) < least) {
      least = distance(spot, at);
      best = { ...spot };
    }
    if (--tries === 0) break;
  }
  return best;
}

/** Points where a disc fits, `gap` apart, in order of how far they are to walk to. */
export function* spotsAround(walls: Walls, from: Vec, radius: number, spacing: number): Generator<Vec, void> {
  const start = nearestSpot(walls, from, radius);
  if (!start) return;
  const gap = Math.max(spacing, LEAST_GAP);
  const claim = claimer(gap);
  claim(start);
  yield { ...start };
  const waypoints = new Waypoints(walls, radius);
  const frontier = new Frontier(waypoints, waypoints.entrances(start));
  const waiting = new FlatQueue<Vec>();
  for (let isSpreading = true; isSpreading;) {
    isSpreading = frontier.visit();
    const walked = isSpreading ? (frontier.cost / GRID_DETOUR - 2) * walls.square : Infinity;
    if (isSpreading) {
      const waypoint = waypoints.at(frontier.column, frontier.row) as Vec;
      const detour = Math.max(0, walked - distance(start, waypoint));
      for (const spot of latticeIn(waypoints, frontier, start, gap)) {
        if (walls.clearance(spot.x, spot.y) < radius || !passes(walls, waypoint, spot, radius)) continue;
        waiting.push(spot, distance(start, spot) + detour);
      }
      // A passage may lie between the lattice's rows. Its waypoints come late, so as not to displace the lattice.
      if (walls.clearance(waypoint.x, waypoint.y) < radius + gap / 2) {
        waiting.push({ ...waypoint }, distance(start, waypoint) + detour + gap);
      }
    }
    while (waiting.length > 0 && (waiting.peekValue() as number) <= walked - walls.square) {
      const spot = waiting.pop() as Vec;
      if (claim(spot)) yield { ...spot };
    }
  }
}

/** The points in a square that are whole gaps from `start` along each axis. */
function latticeIn(waypoints: Waypoints, { column, row }: Square, start: Vec, gap: number): Vec[] {
  const { left, top, square } = waypoints.walls;
  // Slightly wider, so that rounding never leaves two points less than the gap apart.
  const pitch = gap + 1e-9;
  const firstAcross = (c: number): number => Math.ceil((left + c * square - start.x) / pitch);
  const firstDown = (r: number): number => Math.ceil((top + r * square - start.y) / pitch);
  const points = [];
  for (let down = firstDown(row); down < firstDown(row + 1); down++) {
    for (let across = firstAcross(column); across < firstAcross(column + 1); across++) {
      points.push({ x: start.x + across * pitch, y: start.y + down * pitch });
    }
  }
  return points;
}

/** A function that takes a point unless one that it took before is nearer than `gap`. */
function claimer(gap: number): (spot: Vec) => boolean {
  const taken = new Map<number, Vec[]>();
  return (spot) => {
    const column = Math.floor(spot.x / gap);
    const row = Math.floor(spot.y / gap);
    for (let near = 0; near < 9; near++) {
      const others = taken.get(pairKey(column + (near % 3) - 1, row + Math.floor(near / 3) - 1));
      if (others?.some((other) => distance(other, spot) < gap)) return false;
    }
    taken.set(pairKey(column, row), [...(taken.get(pairKey(column, row)) ?? []), spot]);
    return true;
  };
}
