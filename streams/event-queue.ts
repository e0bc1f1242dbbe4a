import { Subject, type Observable, type OperatorFunction } from "rxjs";

/** One kind of value in a queue. */
export type Channel<Value> = {
  readonly stream$: Observable<Value>;
  /** Whether anyone listens, so that a value that is costly to make can be skipped. */
  readonly isHeard: () => boolean;
  readonly post: (value: Value) => void;
};

/**
 * A first-in, first-out queue that several streams share. Values are delivered in the order in which they were
 * posted, by a loop that is never re-entered, so a listener that posts cannot reorder what others hear.
 */
export class EventQueue {
  private readonly targets: Pick<Subject<never>, "next">[] = [];
  private readonly values: unknown[] = [];
  private readonly subjects: Pick<Subject<unknown>, "complete">[] = [];
  private readonly failures: unknown[] = [];
  private draining = false;

  /** `onError` hears what the delivery of a value throws. By default, `drain` throws it. */
  constructor(
    private readonly onError: (error: unknown, value?: unknown) => void = (error) =>
      this.failures.push(error),
  ) {}

  get isEmpty(): boolean {
    return this.values.length === 0;
  }

  channel<Value>(): Channel<Value> {
    const subject = new Subject<Value>();
    this.subjects.push(subject);
    return {
      stream$: subject.asObservable(),
      isHeard: () => subject.observed,
      post: (value) => {
        if (subject.observed) this.add(subject, value);
      },
    };
  }

  /**
   * Makes a stream that has one listener, and returns the function that posts to it. What the listener throws goes
   * to `onError`, where RxJS would throw it from a timer.
   */
  connect<In, Out = In>(
    listener: (value: Out) => void,
    operator?: OperatorFunction<In, Out>,
  ): (value: In) => void {
    const { stream$, post } = this.channel<In>();
    (operator?.(stream$) ?? (stream$ as Observable<never>)).subscribe({
      next: (value) => {
        try {
          listener(value);
        } catch (error) {
          this.onError(error);
        }
      },
      error: this.onError,
    });
    return post;
  }

  /** Delivers until nothing waits. Called from a listener, it returns at once, and the running loop goes on. */
  drain(): void {
    const { targets, values } = this;
    if (this.draining || values.length === 0) return;
    this.draining = true;
    for (let next = 0; next < values.length; next++) {
      try {
        targets[next].next(values[next] as never);
      } catch (error) {
        this.onError(error, values[next]);
      }
    }
    targets.length = values.length = 0;
    this.draining = false;
    if (this.failures.length > 0) throw this.failures.splice(0)[0];
  }

  /** Completes every stream, after what is already waiting. */
  close(): void {
    for (const subject of this.subjects) this.add({ next: () => subject.complete() }, undefined);
  }

  private add<Value>(target: Pick<Subject<Value>, "next">, value: Value): void {
    this.targets.push(target);
    this.values.push(value);
  }
}
