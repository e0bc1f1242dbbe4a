import { passesWithin } from "../../model/outline.ts";
import type { Obstacle } from "../../model/terrain.ts";
import { clamp, distance, type Vec } from "../../model/vec.ts";
import { pathLength } from "../../rules/polyline.ts";
import type { Field } from "../field.ts";
import type { Anchor, Route } from "./anchor.ts";

/** Metres that a way must be able to save for a squad to search for it. */
const LEAST_SAVING = 2;

/** Metres by which the sketch of a path's later legs may miss the gap that it goes through. */
const SKETCH_ERROR = 12;

/** Whether a squad with this path ahead of it could get there sooner across where an obstacle stood. */
export function mayCutAcross({ ground }: Field, path: Vec[], { min, max }: Obstacle): boolean {
  if (path.length < 2) return false;
  const gapTo = (at: Vec): number =>
    distance(at, { x: clamp(at.x, min.x, max.x), y: clamp(at.y, min.y, max.y) });
  const [from, to] = [path[0], path[path.length - 1]];
  const shortest = Math.max(gapTo(from) + gapTo(to), distance(from, to));
  // Where ground has speeds, a longer way may be the quicker.
  return shortest < (ground.speedAt ? 2 * pathLength(path) : pathLength(path) - LEAST_SAVING);
}

/** Reports each obstacle whose going has opened the path that a squad has just been given. */
export function reportShortcuts(field: Field, anchor: Anchor, route: Route): void {
  for (const obstacle of route.cleared ?? []) {
    const isTaken =
      passesWithin(obstacle, route.path, anchor.radius / 2) ||
      passesWithin(obstacle, route.beyond?.points ?? [], SKETCH_ERROR);
    if (isTaken) field.reports.push({ type: "rerouted", squad: anchor.id, obstacle: obstacle.id });
  }
  if (route.cleared) delete route.cleared;
}
