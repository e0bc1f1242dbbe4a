import { filter, map, mergeMap, takeWhile, type Observable, type OperatorFunction } from "rxjs";
import { InputError } from "../model/input-error.ts";

/** A player who waits to be placed: the ticks that have passed, and the attempts made in them. */
export type RetryWindow = { readonly peer: string; ticks: number; attempts: number };

/** One attempt in a window, counted from 1. */
export type Attempt = { window: RetryWindow; attempt: number; isLast: boolean };

/** How long windows last, and when they are served. */
export type RetryOptions = {
  /** The length of a window. Its last tick always has an attempt. */
  ticks: number;
  /** Whether a window still needs attempts. Default: until its last tick. */
  isOpen?(window: RetryWindow): boolean;
  /** Whether this tick has time for another attempt. Default: always. */
  hasTime?(): boolean;
};

/** At most one attempt a tick for each window, until it is closed. It counts in the window, so a saved one counts on. */
export function retryAttempts(
  ticks$: Observable<unknown>,
  { ticks, isOpen = () => true, hasTime = () => true }: RetryOptions,
): OperatorFunction<RetryWindow, Attempt> {
  if (!Number.isInteger(ticks) || ticks < 1)
    throw new InputError("retryAttempts: options.ticks must be a whole number, from 1");
  return mergeMap((window) =>
    ticks$.pipe(
      takeWhile(() => isOpen(window)),
      map(() => ++window.ticks >= ticks),
      takeWhile((isLast) => !isLast, true),
      filter((isLast) => isLast || hasTime()),
      map((isLast) => ({ window, attempt: ++window.attempts, isLast })),
    ),
  );
}
