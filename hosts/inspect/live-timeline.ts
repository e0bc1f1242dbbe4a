import { Subject, type Observable, type Subscription } from "rxjs";
import { callHost } from "../../formats/host-callback.ts";
import type { TimelineEntry } from "../../formats/inspector-protocol.ts";
import type { Battle, Transition } from "../../index.ts";
import { SampleHistory } from "./sample-history.ts";
import { entriesOf } from "./event-log.ts";
import type { Timeline } from "./timeline.ts";
import { Sampler, type BattleSample } from "./sampler.ts";

/** Seconds of battle time. Just over a page's update interval, so that an open page's samples also fill the history. */
const SAMPLE_INTERVAL = 0.45;
/** Seconds of battle time for which paths may be out of date. */
const MAX_PATH_AGE = 5;
/** After a sample, wait this many times as long as it took, so that a fast battle is not slowed. */
const IDLE_FACTOR = 50;
/** Milliseconds. */
const MIN_IDLE = 2;

/** A host's own battle. Its past is a bounded history of samples, since its host's code cannot be run twice. */
export class LiveTimeline implements Timeline {
  readonly mode: Timeline["mode"];
  readonly entries$: Observable<TimelineEntry>;
  readonly transitions$: Observable<Transition>;
  readonly failures$ = new Subject<unknown>();
  private readonly sampler: Sampler;
  private readonly history: SampleHistory;
  private readonly sampling: Subscription;
  private latest: BattleSample;
  /** The sample that is shown while the playhead is behind the battle. */
  private pausedAt: BattleSample | undefined;

  constructor(
    readonly battle: Battle,
    historyBytes: number,
    private readonly tick: (() => void) | undefined,
  ) {
    this.mode = tick ? "driven" : "watched";
    this.entries$ = entriesOf(battle);
    this.transitions$ = battle.transitions$;
    this.sampler = new Sampler(battle, battle.settings.tickRate * MAX_PATH_AGE);
    this.history = new SampleHistory(historyBytes);
    this.latest = this.sampleNow();
    const interval = battle.settings.tickRate * SAMPLE_INTERVAL;
    let idleUntil = 0;
    this.sampling = battle.ticks$.subscribe((now) => {
      if (now - this.latest.picture.tick < interval) return;
      const start = performance.now();
      if (start < idleUntil) return;
      this.sampleNow();
      idleUntil = start + Math.max(MIN_IDLE, (performance.now() - start) * IDLE_FACTOR);
    });
  }

  get first(): number {
    return Math.min(this.history.oldest.picture.tick, this.pausedAt?.picture.tick ?? Infinity);
  }

  get last(): number {
    return this.battle.ticks;
  }

  sample(): BattleSample {
    return this.pausedAt ?? this.sampleNow();
  }

  // Pausing a driven battle stops its ticks, so its picture need not be frozen, and still shows new requests.
  setPaused(isPaused: boolean): void {
    if (!isPaused) this.pausedAt = undefined;
    else if (!this.tick) this.pausedAt ??= this.sampleNow();
  }

  advance(): boolean {
    callHost(
      () => this.tick?.(),
      (error) => this.failures$.next(error),
    );
    return this.tick !== undefined;
  }

  step(by: 1 | -1): void {
    const from = this.sample().picture.tick;
    if (by < 0) this.seek(from - 1);
    else if (from === this.last) this.advance();
    else this.seek(this.history.after(from)?.picture.tick ?? this.last);
  }

  seek(tick: number): boolean {
    this.sampleNow();
    this.pausedAt = this.tick && tick >= this.last ? undefined : this.history.upTo(tick);
    return true;
  }

  close(): void {
    this.sampling.unsubscribe();
  }

  private sampleNow(): BattleSample {
    const sample = this.sampler.sample();
    if (sample !== this.latest) this.history.add(sample);
    return (this.latest = sample);
  }
}
