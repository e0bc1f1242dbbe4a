import { Subject, type Observable, type Subscription } from "rxjs";
import { callHost } from "../../formats/host-callback.ts";
import type { Entry } from "../../formats/inspection.ts";
import type { Battle, Transition } from "../../index.ts";
import { History } from "./history.ts";
import { entriesOf } from "./journal.ts";
import type { Reel } from "./reel.ts";
import { Sampler, type Moment } from "./sampler.ts";

/** Seconds of battle time. A little over a glance, so that an open page's samples serve the history too. */
const BETWEEN_SAMPLES = 0.45;
/** Seconds of battle time for which paths may be out of date. */
const STALE = 5;
/** A battle that runs faster than real time gets this many times as long as each sample took, before the next. */
const RESPITE = 50;
/** Milliseconds. */
const LEAST_RESPITE = 2;

/** A host's own battle. Its past is a bounded history of samples, since its host's code cannot be run twice. */
export class LiveReel implements Reel {
  readonly mode: Reel["mode"];
  readonly entries$: Observable<Entry>;
  readonly transitions$: Observable<Transition>;
  readonly failures$ = new Subject<unknown>();
  private readonly sampler: Sampler;
  private readonly history: History;
  private readonly sampling: Subscription;
  private latest: Moment;
  /** The moment at which the playhead was left behind, if it was. */
  private held: Moment | undefined;

  constructor(
    readonly battle: Battle,
    historyBytes: number,
    private readonly tick: (() => void) | undefined,
  ) {
    this.mode = tick ? "driven" : "watched";
    this.entries$ = entriesOf(battle);
    this.transitions$ = battle.transitions$;
    this.sampler = new Sampler(battle, battle.settings.tickRate * STALE);
    this.history = new History(historyBytes);
    this.latest = this.present();
    const interval = battle.settings.tickRate * BETWEEN_SAMPLES;
    let restUntil = 0;
    this.sampling = battle.ticks$.subscribe((now) => {
      if (now - this.latest.picture.tick < interval) return;
      const start = performance.now();
      if (start < restUntil) return;
      this.present();
      restUntil = start + Math.max(LEAST_RESPITE, (performance.now() - start) * RESPITE);
    });
  }

  get first(): number {
    return Math.min(this.history.oldest.picture.tick, this.held?.picture.tick ?? Infinity);
  }

  get last(): number {
    return this.battle.ticks;
  }

  moment(): Moment {
    return this.held ?? this.present();
  }

  // A battle that the inspector drives stands still by itself, and so shows the requests that it is still given.
  hold(held: boolean): void {
    if (!held) this.held = undefined;
    else if (!this.tick) this.held ??= this.present();
  }

  advance(): boolean {
    callHost(
      () => this.tick?.(),
      (error) => this.failures$.next(error),
    );
    return this.tick !== undefined;
  }

  step(by: 1 | -1): void {
    const from = this.moment().picture.tick;
    if (by < 0) this.seek(from - 1);
    else if (from === this.last) this.advance();
    else this.seek(this.history.after(from)?.picture.tick ?? this.last);
  }

  seek(tick: number): boolean {
    this.present();
    this.held = this.tick && tick >= this.last ? undefined : this.history.upTo(tick);
    return true;
  }

  close(): void {
    this.sampling.unsubscribe();
  }

  private present(): Moment {
    const moment = this.sampler.sample();
    if (moment !== this.latest) this.history.add(moment);
    return (this.latest = moment);
  }
}
