import { inspect } from "node:util";
import { NEVER, type Subscription } from "rxjs";
import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import type { Breakpoint, Control, Display } from "../../formats/inspection.ts";
import type { Transition } from "../../index.ts";
import { runInRealTime } from "../node/real-time.ts";
import { trips, withBreakpoint } from "./breakpoints.ts";
import type { Reel } from "./reel.ts";

/** Milliseconds of a long seek after which pages are updated and heard. */
const LONGEST_SEEK = 100;

/** The controls of a reel: play, pause, step, speed, seek and breakpoints. Every page shares them. */
export class Deck {
  running = false;
  speed = 1;
  breakpoints: Breakpoint[] = [];
  stop: Display["stop"] = null;
  /** Ends the playing or seeking that is under way. */
  private halt: (() => void) | undefined;
  private readonly watching: Subscription;

  constructor(private readonly reel: Reel) {
    this.watching = reel.transitions$.subscribe((transition) => this.check(transition));
    this.watching.add(reel.failures$.subscribe((error) => this.fail(error)));
  }

  control(control: Control): void {
    if (control.type === "speed") {
      this.speed = control.speed;
      if (this.running) this.control({ type: "play" });
    } else if (control.type === "breakpoint") {
      this.breakpoints = withBreakpoint(this.breakpoints, control.breakpoint, control.on);
    } else {
      this.work(() => this.move(control));
    }
  }

  close(): void {
    this.running = false;
    this.halt?.();
    this.watching.unsubscribe();
  }

  private move(control: Control): void {
    this.stop = null;
    this.setRunning(control.type === "play");
    if (control.type === "play" && this.reel.mode !== "watched") this.play();
    if (control.type === "step") this.reel.step(control.by);
    if (control.type === "seek") this.seek(control.tick);
  }

  private setRunning(running: boolean): void {
    this.halt?.();
    this.running = running;
    this.reel.hold(!running);
  }

  private play(): void {
    const { reel, speed } = this;
    const tick = (): void => this.work(() => reel.advance() || this.setRunning(false));
    // The reel may replace its battle, so the loop must not end with that one.
    this.halt = runInRealTime({ settings: reel.battle.settings, tick, ticks$: NEVER }, { speed });
  }

  private seek(tick: number): void {
    if (this.reel.seek(tick, performance.now() + LONGEST_SEEK)) return;
    const timer = setTimeout(() => this.work(() => this.seek(tick)));
    this.halt = () => clearTimeout(timer);
  }

  private work(run: () => void): void {
    callHost(run, (error) => this.fail(error));
  }

  /** A tick that fails stops the clock and is shown, so that what led up to it can still be inspected. */
  private fail(error: unknown): void {
    printFailureOf("A tick of the inspector")(error);
    this.stop = {
      error: error instanceof Error ? error.message : typeof error === "string" ? error : inspect(error),
    };
    this.setRunning(false);
  }

  private check(transition: Transition): void {
    // A watched battle goes on while its picture is held.
    if (this.stop || (this.reel.mode === "watched" && !this.running)) return;
    const breakpoint = this.breakpoints.find((each) => trips(transition, each));
    if (!breakpoint) return;
    this.stop = { breakpoint, id: transition.id, tick: transition.tick };
    this.setRunning(false);
  }
}
