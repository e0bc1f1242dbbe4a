import { distance, length, type Vec } from "../../model/vec.ts";
import type { Ground } from "../navigation/ground.ts";

/** All that a corridor needs to know of the ground. */
export type Room = Pick<Ground, "clearance">;

/** Metres from walls that a path is pushed at most. */
const WIDEST_MARGIN = 10;

/** The shortest path touches every corner. This moves it away from walls, and smooths it, to leave the squad room. */
export function pushOffWalls(ground: Room, points: Vec[], needed: number): Vec[] {
  const margin = Math.min(needed, WIDEST_MARGIN);
  const last = points.length - 1;
  const room = points.map(({ x, y }) => ground.clearance(x, y));
  const tryMove = (index: number, x: number, y: number, least: number): void => {
    const there = ground.clearance(x, y);
    if (there < least) return;
    points[index].x = x;
    points[index].y = y;
    room[index] = there;
  };
  for (let pass = 0; pass < 4 + 2 * margin; pass++) {
    for (let index = 1; index < last; index++) {
      const [before, at, after] = [points[index - 1], points[index], points[index + 1]];
      // The ends are fixed, so the margin grows gradually from what they have.
      const wanted = Math.min(margin, room[0] + 0.4 * index, room[last] + 0.4 * (last - index));
      const pullX = (before.x + after.x) / 2 - at.x;
      const pullY = (before.y + after.y) / 2 - at.y;
      const pull = length(pullX, pullY);
      if (pull > 0.01) {
        const share = Math.min(0.8, room[index] / pull / 2);
        tryMove(index, at.x + pullX * share, at.y + pullY * share, Math.min(wanted, room[index]) * 0.9);
      }
      if (room[index] >= wanted) continue;
      const chord = distance(before, after) || 1;
      const rightX = (after.y - before.y) / chord;
      const rightY = (before.x - after.x) / chord;
      const slope =
        ground.clearance(at.x + 0.25 * rightX, at.y + 0.25 * rightY) -
        ground.clearance(at.x - 0.25 * rightX, at.y - 0.25 * rightY);
      const push = 2 * slope * Math.min(0.6, 0.6 * room[index], wanted - room[index]);
      tryMove(index, at.x + push * rightX, at.y + push * rightY, room[index]);
    }
  }
  return points;
}
