import { clamp, type Vec } from "../../model/vec.ts";
import { JUMP_DISTANCE, withCapacity, type ReckonedPoints } from "./dead-reckoning.ts";

/** Milliseconds behind the latest frame at which units are shown, so that a late frame causes no stutter. */
const DELAY = 100;
const FRAMES_KEPT = 8;

/** `time` is the battle's, in milliseconds. `lag` is how far the client's clock was past that on arrival. */
type PastFrame = { time: number; lag: number; points: Float64Array };

/** Interpolates positions between the last few frames. */
export class Interpolation {
  private readonly frames: PastFrame[] = [];

  /** `newcomers` are the rows that hold another unit than before, which has no earlier position to interpolate from. */
  add(track: ReckonedPoints, rows: number, newcomers: readonly number[], time: number, now: number): void {
    const spare = this.frames.length >= FRAMES_KEPT ? this.frames.shift() : undefined;
    const points = withCapacity(spare?.points ?? new Float64Array(0), 2 * rows);
    track.copyTo(points);
    for (const frame of this.frames) {
      frame.points = withCapacity(frame.points, 2 * rows);
      for (const row of newcomers)
        if (row < rows) frame.points.set(points.subarray(2 * row, 2 * row + 2), 2 * row);
    }
    this.frames.push({ time, lag: now - time, points });
  }

  /** Each row's position at a moment of the client's clock, or else at the latest frame. */
  at(now = Infinity): (row: number) => Vec {
    const { frames } = this;
    // The frame that came quickest says the most about the server's clock.
    const time = now - Math.min(...frames.map(({ lag }) => lag)) - DELAY;
    const after = frames.find((frame) => frame.time >= time) ?? frames[frames.length - 1];
    const before = frames.findLast((frame) => frame.time < time) ?? after;
    const share = before === after ? 1 : clamp((time - before.time) / (after.time - before.time), 0, 1);
    return (row) => {
      const x = after.points[2 * row];
      const y = after.points[2 * row + 1];
      const backX = before.points[2 * row] - x;
      const backY = before.points[2 * row + 1] - y;
      const back = Math.abs(backX) + Math.abs(backY) < JUMP_DISTANCE ? 1 - share : 0;
      return { x: x + back * backX, y: y + back * backY };
    };
  }
}
