import { weightOf, type Moment } from "./sampler.ts";

/** Moments of a live battle, oldest first. The oldest are forgotten to keep within a number of bytes. */
export class History {
  private readonly kept: { moment: Moment; bytes: number }[] = [];
  private bytes = 0;

  constructor(private readonly mostBytes: number) {}

  get oldest(): Moment {
    return this.kept[0].moment;
  }

  /** A moment takes the place of an earlier one of the same tick. */
  add(moment: Moment): void {
    const { kept } = this;
    if (kept.at(-1)?.moment.picture.tick === moment.picture.tick) this.bytes -= kept.pop()?.bytes ?? 0;
    const bytes = weightOf(moment, kept.at(-1)?.moment);
    kept.push({ moment, bytes });
    this.bytes += bytes;
    while (this.bytes > this.mostBytes && kept.length > 1) this.bytes -= kept.shift()?.bytes ?? 0;
  }

  /** The latest at or before a tick, or else the oldest. */
  upTo(tick: number): Moment {
    return this.kept.findLast(({ moment }) => moment.picture.tick <= tick)?.moment ?? this.oldest;
  }

  after(tick: number): Moment | undefined {
    return this.kept.find(({ moment }) => moment.picture.tick > tick)?.moment;
  }
}
