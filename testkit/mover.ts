import type { IntentView, Vec } from "../index.ts";
import { advance, direction, distance } from "../model/vec.ts";

/** Where a plain mover puts a unit after some seconds: straight toward its intent, at the speed asked for. */
export function stepOf(from: Vec, { shouldMove, via, position, speed }: IntentView, seconds: number): Vec {
  if (!shouldMove) return from;
  const to = via ?? position;
  return distance(from, to) <= speed * seconds
    ? to
    : advance(from, direction(from, to, from), speed * seconds);
}
