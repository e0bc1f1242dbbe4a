import { mergeMap, type OperatorFunction } from "rxjs";

/** What is due at which tick. It is never saved: whoever keeps a deadline sets it again on restore. */
export class Deadlines {
  private readonly byTick = new Map<number, Map<string, () => void>>();

  /** `key` orders those that fall due together. `fire` must check that its deadline still stands. */
  set(tick: number, key: string, fire: () => void): void {
    this.byTick.set(tick, (this.byTick.get(tick) ?? new Map<string, () => void>()).set(key, fire));
  }

  has(tick: number): boolean {
    return this.byTick.has(tick);
  }

  /** Turns each tick into what falls due in it. */
  readonly due: OperatorFunction<number, () => void> = mergeMap((tick) => {
    const due = [...(this.byTick.get(tick) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
    this.byTick.delete(tick);
    return due.map(([, fire]) => fire);
  });
}
