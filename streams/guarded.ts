import { config, Observable, Subscriber, type Observer, type Operator, type Subscription } from "rxjs";

/** Runs one callback of a subscriber. `value` is what it is being given. */
export type Guard = (run: () => unknown, value: unknown) => void;

/**
 * A stream whose subscribers' callbacks run inside a guard, one for each subscription, also after `pipe`. RxJS
 * itself would throw a subscriber's error from a timer, which ends the process.
 */
export class GuardedStream<Value> extends Observable<Value> {
  constructor(
    source$: Observable<Value>,
    private readonly createGuard: () => Guard,
  ) {
    super((subscriber) => source$.subscribe(subscriber));
  }

  override lift<Result>(operator?: Operator<Value, Result>): Observable<Result> {
    return new GuardedStream(super.lift(operator), this.createGuard);
  }

  /** RxJS drops what `next` returns, so an async one is guarded as a subscriber is. */
  override forEach(next: (value: Value) => unknown): Promise<void> {
    const guard = this.createGuard();
    return super.forEach((value) => {
      const returned = next(value);
      guard(() => returned, value);
    });
  }

  override subscribe(
    first?: Partial<Observer<Value>> | ((value: Value) => void) | null,
    error?: ((error: unknown) => void) | null,
    complete?: (() => void) | null,
  ): Subscription {
    // An operator's own subscriber passes its errors on down the pipe.
    if (first instanceof Subscriber) return super.subscribe(first);
    const observer = first && typeof first === "object" ? first : { next: first, error, complete };
    const guard = this.createGuard();
    return super.subscribe({
      next: (value) => guard(() => observer.next?.(value), value),
      error: (cause) => guard(() => (observer.error ? observer.error(cause) : rethrow(cause)), cause),
      complete: () => guard(() => observer.complete?.(), undefined),
    });
  }
}

/** A host's `merge(a$, b$)` is not a guarded stream. Inside this, its subscriber's throw comes back to the emitter. */
export function withSyncErrors(emit: () => void): void {
  const before = config.useDeprecatedSynchronousErrorHandling;
  config.useDeprecatedSynchronousErrorHandling = true;
  try {
    emit();
  } finally {
    config.useDeprecatedSynchronousErrorHandling = before;
  }
}

export function rethrow(cause: unknown): never {
  throw cause;
}
