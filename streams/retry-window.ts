import { map, mergeMap, takeWhile, type Observable, type OperatorFunction } from "rxjs";

/** A player who waits to be placed, and the attempts made so far. */
export type RetryWindow = { readonly peer: string; attempts: number };

export type Attempt = { window: RetryWindow; attempt: number; isLast: boolean };

/** One attempt a tick for each window, until it is closed or has had `most`. A restored one counts on. */
export const retryAttempts = (
  ticks$: Observable<number>,
  isOpen: (window: RetryWindow) => boolean,
  most: number,
): OperatorFunction<RetryWindow, Attempt> =>
  mergeMap((window) => {
    const first = window.attempts + 1;
    return ticks$.pipe(
      takeWhile(() => isOpen(window)),
      map((_, index) => ({ window, attempt: first + index, isLast: first + index === most })),
    );
  });
