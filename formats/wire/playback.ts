import { clamp, type Vec } from "../../model/vec.ts";
import { JUMP, withRoom, type Track } from "./track.ts";

/** Milliseconds behind the latest frame at which units are shown, so that a late frame causes no stutter. */
const DELAY = 100;
const FRAMES_KEPT = 8;

/** `time` is the battle's, in milliseconds. `lag` is how far the client's clock was past that on arrival. */
type Still = { time: number; lag: number; points: Float64Array };

/** The last few frames of positions, and the moments between them. */
export class Playback {
  private readonly stills: Still[] = [];

  /** `newcomers` are the rows that hold another unit than before, which has no past to glide from. */
  add(track: Track, rows: number, newcomers: readonly number[], time: number, now: number): void {
    const spare = this.stills.length >= FRAMES_KEPT ? this.stills.shift() : undefined;
    const points = withRoom(spare?.points ?? new Float64Array(0), 2 * rows);
    track.copyTo(points);
    for (const still of this.stills) {
      still.points = withRoom(still.points, 2 * rows);
      for (const row of newcomers)
        if (row < rows) still.points.set(points.subarray(2 * row, 2 * row + 2), 2 * row);
    }
    this.stills.push({ time, lag: now - time, points });
  }

  /** Each row's position at a moment of the client's clock, or else at the latest frame. */
  at(now = Infinity): (row: number) => Vec {
    const { stills } = this;
    // The frame that came quickest says the most about the server's clock.
    const time = now - Math.min(...stills.map(({ lag }) => lag)) - DELAY;
    const after = stills.find((still) => still.time >= time) ?? stills[stills.length - 1];
    const before = stills.findLast((still) => still.time < time) ?? after;
    const share = before === after ? 1 : clamp((time - before.time) / (after.time - before.time), 0, 1);
    return (row) => {
      const x = after.points[2 * row];
      const y = after.points[2 * row + 1];
      const backX = before.points[2 * row] - x;
      const backY = before.points[2 * row + 1] - y;
      const back = Math.abs(backX) + Math.abs(backY) < JUMP ? 1 - share : 0;
      return { x: x + back * backX, y: y + back * backY };
    };
  }
}
