import { Subject, type Observable } from "rxjs";

/** One kind of value in a sequence. */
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
export class Sequence {
  private readonly waiting: (() => void)[] = [];
  private readonly subjects: Pick<Subject<unknown>, "complete">[] = [];
  private readonly failures: unknown[] = [];
  private draining = false;

  channel<Value>(): Channel<Value> {
    const subject = new Subject<Value>();
    this.subjects.push(subject);
    return {
      stream$: subject.asObservable(),
      isHeard: () => subject.observed,
      post: (value) => {
        if (subject.observed) this.waiting.push(() => subject.next(value));
      },
    };
  }

  /** Subscribes the battle's own code. What it throws comes out of `drain`, where RxJS would hide it in a timer. */
  listen<Value>(stream$: Observable<Value>, listener: (value: Value) => void): void {
    stream$.subscribe({
      next: (value) => {
        try {
          listener(value);
        } catch (error) {
          this.failures.push(error);
        }
      },
      error: (error) => this.failures.push(error),
    });
  }

  /** Delivers until nothing waits. Called from a listener, it returns at once, and the running loop goes on. */
  drain(): void {
    if (this.draining || this.waiting.length === 0) return;
    this.draining = true;
    for (const deliver of this.waiting) deliver();
    this.waiting.length = 0;
    this.draining = false;
    if (this.failures.length > 0) throw this.failures.splice(0)[0];
  }

  /** Completes every stream, after what is already waiting. */
  close(): void {
    this.waiting.push(() => this.subjects.forEach((subject) => subject.complete()));
  }
}
