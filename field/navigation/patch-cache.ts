/** Values by patch, in bounded memory: those not asked for lately are made again. */
export class PatchCache<T> {
  private recent = new Map<number, T>();
  private older = new Map<number, T>();

  constructor(
    private readonly capacity: number,
    private readonly make: (column: number, row: number) => T,
  ) {}

  get(column: number, row: number): T {
    const key = pairKey(column, row);
    const held = this.recent.get(key);
    if (held !== undefined) return held;
    const value = this.older.get(key) ?? this.make(column, row);
    if (this.recent.size * 2 >= this.capacity) {
      this.older = this.recent;
      this.recent = new Map();
    }
    this.recent.set(key, value);
    return value;
  }

  forget(isStale: (value: T) => boolean): void {
    for (const values of [this.recent, this.older]) {
      for (const [key, value] of values) if (isStale(value)) values.delete(key);
    }
  }
}

/** One number for two whole numbers. The second must be within ±524,288. */
export const pairKey = (first: number, second: number): number => first * 0x100000 + second;
