/** A rate limit: a bucket of tokens that fills at a steady rate, by the wall clock. It may run into debt. */
export class TokenBucket {
  /** The moment at which it is full again, in milliseconds. */
  private fullAt = 0;

  constructor(
    private readonly size: number,
    private readonly perSecond: number,
  ) {}

  get isFull(): boolean {
    return this.fullAt <= performance.now();
  }

  /** Takes a token, if there is one. */
  take(): boolean {
    if (this.fullAt - performance.now() > (1000 * (this.size - 1)) / this.perSecond) return false;
    this.charge(1);
    return true;
  }

  /** Takes tokens, whether or not they are there. */
  charge(tokens: number): void {
    this.fullAt = Math.max(this.fullAt, performance.now()) + (1000 * tokens) / this.perSecond;
  }
}
