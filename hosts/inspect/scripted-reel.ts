import { filter, ReplaySubject, Subject, type Subscription } from "rxjs";
import { MOST_ENTRIES, type Entry } from "../../formats/inspection.ts";
import type { Battle, Transition } from "../../index.ts";
import { entriesOf } from "./journal.ts";
import type { Reel } from "./reel.ts";
import { Sampler, type Moment } from "./sampler.ts";

/** A battle that gives the same result each time that it is run: a scenario or a recording. */
export type Script = {
  /** Another one, after `rewind`. */
  readonly battle: Battle;
  /** Its last tick, as far as is known. */
  readonly last: number;
  /** Makes the requests of the first tick. This and `advance` return what did not go as it was written. */
  begin(): string[];
  /** Runs one tick and its requests. */
  advance(): string[];
  /** Goes to a tick that has been played, or at least not past it. */
  rewind(tick: number): void;
};

/** Plays a script. Any tick is reached exactly, by going back to a keyframe and running on. */
export class ScriptedReel implements Reel {
  readonly mode = "scripted";
  readonly first: number;
  // The first tick's entries come before anyone can subscribe.
  readonly entries$ = new ReplaySubject<Entry>(MOST_ENTRIES);
  readonly transitions$ = new Subject<Transition>();
  private mounted: { battle: Battle; sampler: Sampler; listening: Subscription } | undefined;
  /** The last tick whose entries have been told. */
  private told = -1;
  private isSeeking = false;

  constructor(private readonly script: Script) {
    this.first = script.battle.ticks;
    this.run(() => script.begin());
  }

  get battle(): Battle {
    return this.script.battle;
  }

  get last(): number {
    return this.script.last;
  }

  moment(): Moment {
    return this.mount().sample();
  }

  hold(held: boolean): void {
    if (!held && this.battle.ticks >= this.last) this.seek(this.first, Infinity);
  }

  advance(): boolean {
    if (this.battle.ticks >= this.last) return false;
    this.run(() => this.script.advance());
    return true;
  }

  step(by: 1 | -1): void {
    if (by > 0) this.advance();
    else this.seek(this.battle.ticks - 1, Infinity);
  }

  seek(tick: number, deadline: number): boolean {
    const target = (): number => Math.min(Math.max(tick, this.first), this.last);
    // Ticks that have never been played are not jumped over, or the timeline would lack them.
    const known = Math.min(target(), this.told);
    if (known !== this.battle.ticks) this.script.rewind(known);
    this.isSeeking = true;
    try {
      while (this.battle.ticks < target() && performance.now() < deadline) this.advance();
    } finally {
      this.isSeeking = false;
    }
    return this.battle.ticks >= target();
  }

  close(): void {
    this.mounted?.listening.unsubscribe();
    this.battle.stop();
  }

  private mount(): Sampler {
    const { battle } = this;
    if (this.mounted?.battle === battle) return this.mounted.sampler;
    this.mounted?.listening.unsubscribe();
    const listening = entriesOf(battle).subscribe((entry) => this.tell(entry));
    const played$ = battle.transitions$.pipe(filter(() => !this.isSeeking));
    listening.add(played$.subscribe((transition) => this.transitions$.next(transition)));
    this.mounted = { battle, listening, sampler: new Sampler(battle, 0) };
    return this.mounted.sampler;
  }

  private run(play: () => string[]): void {
    this.mount();
    for (const message of play()) this.tell({ type: "surprise", tick: this.battle.ticks, message });
    this.told = Math.max(this.told, this.battle.ticks);
  }

  private tell(entry: Entry): void {
    if (entry.tick > this.told) this.entries$.next(entry);
  }
}
