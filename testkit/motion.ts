import type { Battle, Body, UnitArrays } from "../index.ts";

/** How a battle's units have moved, judged by their positions on consecutive ticks. */
export type Motion = {
  /** The ticks in which each unit moved, added up. */
  moves: number;
  /** The share of those in which a unit went over 0.5 m/s one way, and then at more than a right angle to that. */
  reversals: number;
  /** The share in which its velocity changed by more than 30 m/s². */
  jolts: number;
  /** The least distance between two centres, as a share of the two radii; at most 1. */
  nearest: number;
};

/** Two units, and the distance between their centres as a share of their radii. */
export type Overlap = { a: number; b: number; share: number };

/** What smooth motion keeps within: the most reversals and jolts, and the least for `nearest`. */
export const SMOOTH = { reversals: 0.0002, jolts: 0.01, nearest: 0.8 } as const;

const REVERSAL_SPEED = 0.5;
const JOLT = 30;

/** Metres a second below which a unit counts as standing. */
const STANDING = 0.05;

/** Every pair of rows whose bodies overlap. */
export function overlapsOf({ rows, x, y, radius }: UnitArrays): Overlap[] {
  const left = (row: number): number => x[row] - radius[row];
  const sorted = Array.from({ length: rows }, (_, row) => row)
    .filter((row) => radius[row] > 0)
    .sort((a, b) => left(a) - left(b));
  const overlaps: Overlap[] = [];
  sorted.forEach((a, index) => {
    for (let next = index + 1; next < sorted.length && left(sorted[next]) < x[a] + radius[a]; next++) {
      const b = sorted[next];
      const [dx, dy, radii] = [x[b] - x[a], y[b] - y[a], radius[a] + radius[b]];
      if (dx * dx + dy * dy < radii * radii)
        overlaps.push({ a, b, share: Math.sqrt(dx * dx + dy * dy) / radii });
    }
  });
  return overlaps;
}

type Track = { x: number; y: number; velocityX: number; velocityY: number; samples: number };

/** Measures how smoothly a battle's units move, and how well they keep apart. Call `sample` after every tick. */
export class MotionMeter {
  private readonly tracks = new Map<string, Track>();
  private readonly counts = { moves: 0, reversals: 0, jolts: 0 };
  private nearest = 1;

  get motion(): Motion {
    const { moves, reversals, jolts } = this.counts;
    return { moves, reversals: reversals / (moves || 1), jolts: jolts / (moves || 1), nearest: this.nearest };
  }

  /** Whether a body is too heavy to reverse or jolt of its own accord, from one of a battle's ticks to the next. */
  canJudge({ acceleration }: Body, { settings }: Battle): boolean {
    return acceleration < Math.min(JOLT, Math.SQRT2 * REVERSAL_SPEED * settings.tickRate);
  }

  /** Leaves out a unit's next move, as after the host has put it somewhere. */
  forget(unit: string): void {
    this.tracks.delete(unit);
  }

  sample(battle: Battle): void {
    const units = battle.bulk.peek();
    const { tickRate } = battle.settings;
    battle.bulk.roster().ids.forEach((id, row) => {
      if (id === null) return;
      const [x, y] = [units.x[row], units.y[row]];
      const track = this.tracks.get(id);
      if (track) this.follow(track, x, y, tickRate);
      else this.tracks.set(id, { x, y, velocityX: 0, velocityY: 0, samples: 1 });
    });
    for (const { share } of overlapsOf(units)) this.nearest = Math.min(this.nearest, share);
  }

  private follow(track: Track, x: number, y: number, tickRate: number): void {
    const { velocityX: wasX, velocityY: wasY } = track;
    const velocityX = (track.velocityX = (x - track.x) * tickRate);
    const velocityY = (track.velocityY = (y - track.y) * tickRate);
    track.x = x;
    track.y = y;
    const speed = Math.sqrt(velocityX * velocityX + velocityY * velocityY);
    const was = Math.sqrt(wasX * wasX + wasY * wasY);
    if (++track.samples < 3 || Math.max(speed, was) < STANDING) return;
    const [changeX, changeY] = [velocityX - wasX, velocityY - wasY];
    this.counts.moves++;
    if (Math.min(speed, was) > REVERSAL_SPEED && velocityX * wasX + velocityY * wasY < 0)
      this.counts.reversals++;
    if (Math.sqrt(changeX * changeX + changeY * changeY) * tickRate > JOLT) this.counts.jolts++;
  }
}
