import { estimateBytes, type BattleSample } from "./sampler.ts";

/** Samples of a live battle, oldest first. The oldest are dropped to keep within a number of bytes. */
export class SampleHistory {
  private readonly kept: { sample: BattleSample; bytes: number }[] = [];
  private bytes = 0;

  constructor(private readonly mostBytes: number) {}

  get oldest(): BattleSample {
    return this.kept[0].sample;
  }

  /** A sample replaces an earlier one of the same tick. */
  add(sample: BattleSample): void {
    const { kept } = this;
    if (kept.at(-1)?.sample.picture.tick === sample.picture.tick) this.bytes -= kept.pop()?.bytes ?? 0;
    const bytes = estimateBytes(sample, kept.at(-1)?.sample);
    kept.push({ sample, bytes });
    this.bytes += bytes;
    while (this.bytes > this.mostBytes && kept.length > 1) this.bytes -= kept.shift()?.bytes ?? 0;
  }

  /** The latest at or before a tick, or else the oldest. */
  upTo(tick: number): BattleSample {
    return this.kept.findLast(({ sample }) => sample.picture.tick <= tick)?.sample ?? this.oldest;
  }

  after(tick: number): BattleSample | undefined {
    return this.kept.find(({ sample }) => sample.picture.tick > tick)?.sample;
  }
}
