import { map, mergeMap, take, takeWhile, type Observable } from "rxjs";

/** A player who waits to be placed, and the attempts made so far. */
export type RetryWindow = { readonly peer: string; attempts: number };

export type Attempt = { window: RetryWindow; attempt: number; isLast: boolean };

/** One attempt a tick for each window, until it is closed or has had `most`. A restored one counts on. */
export const retryAttempts = (
  opened$: Observable<RetryWindow>,
  ticks$: Observable<number>,
  isOpen: (window: RetryWindow) => boolean,
  most: number,
): Observable<Attempt> =>
  opened$.pipe(
    mergeMap((window) => {
      const first = window.attempts + 1;
      return ticks$.pipe(
        takeWhile(() => isOpen(window)),
        take(most - window.attempts),
        map((_, index) => ({ window, attempt: first + index, isLast: first + index === most })),
      );
    }),
  );
