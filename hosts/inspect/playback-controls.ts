import { inspect } from "node:util";
import { NEVER, type Subscription } from "rxjs";
import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import type { Breakpoint, PlaybackCommand, DisplayState } from "../../formats/inspector-protocol.ts";
import type { Transition } from "../../index.ts";
import { runInRealTime } from "../node/real-time.ts";
import { hitsBreakpoint, withBreakpoint } from "./breakpoints.ts";
import type { Timeline } from "./timeline.ts";

/** Milliseconds after which a long seek yields, so that pages get updates and can send controls. */
const MAX_SEEK = 100;

/** The controls of a timeline: play, pause, step, speed, seek and breakpoints. Every page shares them. */
export class PlaybackControls {
  running = false;
  speed = 1;
  breakpoints: Breakpoint[] = [];
  stop: DisplayState["stop"] = null;
  /** Ends the playing or seeking that is under way. */
  private cancel: (() => void) | undefined;
  private readonly subscription: Subscription;

  constructor(private readonly timeline: Timeline) {
    this.subscription = timeline.transitions$.subscribe((transition) => this.check(transition));
    this.subscription.add(timeline.failures$.subscribe((error) => this.fail(error)));
  }

  control(control: PlaybackCommand): void {
    if (control.type === "speed") {
      this.speed = control.speed;
      if (this.running) this.control({ type: "play" });
    } else if (control.type === "breakpoint") {
      this.breakpoints = withBreakpoint(this.breakpoints, control.breakpoint, control.on);
    } else {
      this.runGuarded(() => this.move(control));
    }
  }

  close(): void {
    this.running = false;
    this.cancel?.();
    this.subscription.unsubscribe();
  }

  private move(control: PlaybackCommand): void {
    this.stop = null;
    this.setRunning(control.type === "play");
    if (control.type === "play" && this.timeline.mode !== "watched") this.play();
    if (control.type === "step") this.timeline.step(control.by);
    if (control.type === "seek") this.seek(control.tick);
  }

  private setRunning(running: boolean): void {
    this.cancel?.();
    this.running = running;
    this.timeline.setPaused(!running);
  }

  private play(): void {
    const { timeline, speed } = this;
    const tick = (): void => this.runGuarded(() => timeline.advance() || this.setRunning(false));
    // The timeline may replace its battle, so the loop must not end with that one.
    this.cancel = runInRealTime({ settings: timeline.battle.settings, tick, ticks$: NEVER }, { speed });
  }

  private seek(tick: number): void {
    if (this.timeline.seek(tick, performance.now() + MAX_SEEK)) return;
    const timer = setTimeout(() => this.runGuarded(() => this.seek(tick)));
    this.cancel = () => clearTimeout(timer);
  }

  private runGuarded(run: () => void): void {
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
    if (this.stop || (this.timeline.mode === "watched" && !this.running)) return;
    const breakpoint = this.breakpoints.find((each) => hitsBreakpoint(transition, each));
    if (!breakpoint) return;
    this.stop = { breakpoint, id: transition.id, tick: transition.tick };
    this.setRunning(false);
  }
}
