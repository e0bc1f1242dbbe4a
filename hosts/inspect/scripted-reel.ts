import { filter, NEVER, ReplaySubject, Subject, type Subscription } from "rxjs";
import { MOST_ENTRIES, type Entry } from "../../formats/inspection.ts";
import type { Battle, Transition } from "../../index.ts";
import { entriesOf } from "./journal.ts";
import type { Reel } from "./reel.ts";
import { Sampler, type Moment } from "./sampler.ts";
import type { Audience, Script } from "./script.ts";

/** Plays a script. Any tick is reached exactly, by going back to a keyframe and running on. */
export class ScriptedReel implements Reel {
  readonly mode = "scripted";
  readonly first: number;
  // The first tick's entries come before anyone can subscribe.
  readonly entries$ = new ReplaySubject<Entry>(MOST_ENTRIES);
  readonly transitions$ = new Subject<Transition>();
  readonly failures$ = NEVER;
  battle!: Battle;
  private readonly script: Script;
  private sampler!: Sampler;
  private listening: Subscription | undefined;
  /** The last tick whose entries have been told. */
  private told = -1;
  private isSeeking = false;

  constructor(begin: (audience: Audience) => Script) {
    this.script = begin({
      watch: (battle) => this.watch(battle),
      surprise: (message) => this.tell({ type: "surprise", tick: this.battle.ticks, message }),
    });
    this.first = this.told = this.battle.ticks;
  }

  get last(): number {
    return this.script.last;
  }

  moment(): Moment {
    return this.sampler.sample();
  }

  hold(held: boolean): void {
    if (!held && this.battle.ticks >= this.last) this.seek(this.first, Infinity);
  }

  advance(): boolean {
    if (this.battle.ticks >= this.last) return false;
    this.script.advance();
    this.told = Math.max(this.told, this.battle.ticks);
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
      this.script.rewind(Math.min(target(), this.told));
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
    this.listening?.unsubscribe();
    this.listening = entriesOf(battle).subscribe((entry) => this.tell(entry));
    const played$ = battle.transitions$.pipe(filter(() => !this.isSeeking));
    this.listening.add(played$.subscribe((transition) => this.transitions$.next(transition)));
  }

  private tell(entry: Entry): void {
    if (entry.tick > this.told) this.entries$.next(entry);
  }
}
