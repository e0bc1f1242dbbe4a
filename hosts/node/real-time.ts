import { isDeepStrictEqual } from "node:util";
import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import type { Battle } from "../../index.ts";
import { InputError } from "../../model/input-error.ts";

/** How `runInRealTime` runs a battle. */
export type RealTimeOptions = {
  /** Seconds of battle time in a second. Default 1. */
  speed?: number;
  /** Runs one tick. If it fails, that is printed, and the loop goes on. Default: `battle.tick()`. */
  step?: () => void;
};

/** Milliseconds of lateness that are made up. Time lost beyond them stays lost, so a slow battle only runs slowly. */
const MAX_CATCH_UP = 250;

/** Milliseconds of ticks after which the loop yields to sockets and timers. */
const MAX_BURST = 8;

/** Ticks a battle at its tick rate until it is stopped, or until the function returned is called. */
export function runInRealTime(
  battle: Pick<Battle, "settings" | "tick" | "ticks$">,
  { speed = 1, step }: RealTimeOptions = {},
): () => void {
  if (!(speed > 0 && speed < Infinity)) throw new InputError("speed must be a number above 0");
  const period = 1000 / battle.settings.tickRate / speed;
  // Each tick is due a period after the last was due, not after it ran, so timers' errors do not add up.
  let due = performance.now() + period;
  let timer = setTimeout(wake, period);
  const running = battle.ticks$.subscribe();
  running.add(() => clearTimeout(timer));

  const tick = step ?? ((): void => battle.tick());
  let lastFailure: { error: unknown } | undefined;

  function onFailure(error: unknown): void {
    // A battle whose own tick throws is in no state to go on.
    if (!step) running.unsubscribe();
    // A step that fails at every tick must not flood the log.
    if (!isDeepStrictEqual(lastFailure, { error })) printFailureOf("A tick of runInRealTime")(error);
    lastFailure = { error };
  }

  function wake(): void {
    const woken = performance.now();
    due = Math.max(due, woken - MAX_CATCH_UP);
    while (!running.closed && due <= woken && performance.now() - woken < MAX_BURST) {
      due += period;
      callHost(tick, onFailure);
    }
    if (!running.closed) timer = setTimeout(wake, Math.max(0, Math.ceil(due - performance.now())));
  }
  return () => running.unsubscribe();
}
