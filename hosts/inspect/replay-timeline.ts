import { filter, NEVER, ReplaySubject, Subject, type Subscription } from "rxjs";
import { MAX_ENTRIES, type TimelineEntry } from "../../formats/inspector-protocol.ts";
import type { Battle, Transition } from "../../index.ts";
import { entriesOf } from "./event-log.ts";
import type { Timeline } from "./timeline.ts";
import { Sampler, type BattleSample } from "./sampler.ts";
import type { SourceListener, ReplaySource } from "./replay-source.ts";

/** Plays a scenario or a recording. Any tick is reached exactly, by going back to a keyframe and running on. */
export class ReplayTimeline implements Timeline {
  readonly mode = "scripted";
  readonly first: number;
  // The first tick's entries come before anyone can subscribe.
  readonly entries$ = new ReplaySubject<TimelineEntry>(MAX_ENTRIES);
  readonly transitions$ = new Subject<Transition>();
  readonly failures$ = NEVER;
  battle!: Battle;
  private readonly source: ReplaySource;
  private sampler!: Sampler;
  private subscription: Subscription | undefined;
  /** The last tick whose entries have been emitted. */
  private emittedThrough = -1;
  private isSeeking = false;

  constructor(createSource: (listener: SourceListener) => ReplaySource) {
    this.source = createSource({
      watch: (battle) => this.watch(battle),
      onProblem: (message) => this.emitEntry({ type: "surprise", tick: this.battle.ticks, message }),
    });
    this.first = this.emittedThrough = this.battle.ticks;
  }

  get last(): number {
    return this.source.last;
  }

  sample(): BattleSample {
    return this.sampler.sample();
  }

  setPaused(isPaused: boolean): void {
    if (!isPaused && this.battle.ticks >= this.last) this.seek(this.first, Infinity);
  }

  advance(): boolean {
    if (this.battle.ticks >= this.last) return false;
    this.source.advance();
    this.emittedThrough = Math.max(this.emittedThrough, this.battle.ticks);
    return true;
  }

  step(by: 1 | -1): void {
    if (by > 0) this.advance();
    else this.seek(this.battle.ticks - 1, Infinity);
  }

  seek(tick: number, deadline: number): boolean {
    const target = (): number => Math.min(Math.max(tick, this.first), this.last);
    this.isSeeking = true;
    try {
      // Ticks that have never been played are not jumped over, or the timeline would lack them.
      this.source.rewind(Math.min(target(), this.emittedThrough));
      while (this.battle.ticks < target() && performance.now() < deadline) this.advance();
    } finally {
      this.isSeeking = false;
    }
    return this.battle.ticks >= target();
  }

  close(): void {
    this.battle.stop();
  }

  private watch(battle: Battle): void {
    this.battle = battle;
    this.sampler = new Sampler(battle, 0);
    this.subscription?.unsubscribe();
    this.subscription = entriesOf(battle).subscribe((entry) => this.emitEntry(entry));
    const played$ = battle.transitions$.pipe(filter(() => !this.isSeeking));
    this.subscription.add(played$.subscribe((transition) => this.transitions$.next(transition)));
  }

  private emitEntry(entry: TimelineEntry): void {
    if (entry.tick > this.emittedThrough) this.entries$.next(entry);
  }
}
