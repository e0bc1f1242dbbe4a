import { filter, map, mergeMap, takeWhile, type Observable, type OperatorFunction } from "rxjs";

/** A player who waits to be placed: the ticks that have passed, and the attempts made in them. */
export type RetryWindow = { readonly peer: string; ticks: number; attempts: number };

export type Attempt = { window: RetryWindow; attempt: number; isLast: boolean };

export type RetryOptions = {
  /** The length of a window. Its last tick always has an attempt, which must close it. */
  ticks: number;
  isOpen(window: RetryWindow): boolean;
  /** Whether this tick has time for another attempt. */
  hasTime(): boolean;
};

/** At most one attempt a tick for each window, until it is closed. A restored one counts on. */
export const retryAttempts = (
  ticks$: Observable<number>,
  terms: RetryOptions,
): OperatorFunction<RetryWindow, Attempt> =>
  mergeMap((window) =>
    ticks$.pipe(
      takeWhile(() => terms.isOpen(window)),
      map(() => ++window.ticks === terms.ticks),
      filter((isLast) => isLast || terms.hasTime()),
      map((isLast) => ({ window, attempt: ++window.attempts, isLast })),
    ),
  );
