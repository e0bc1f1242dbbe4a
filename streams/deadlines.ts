import { filter, mergeMap, type Observable } from "rxjs";

/** What is due at which tick. It is never saved: whoever keeps a deadline sets it again on restore. */
export class Deadlines {
  private readonly byTick = new Map<number, Map<string, () => void>>();

  /** `key` orders those that fall due together. `fire` must check that its deadline still stands. */
  set(tick: number, key: string, fire: () => void): void {
    this.byTick.set(tick, (this.byTick.get(tick) ?? new Map<string, () => void>()).set(key, fire));
  }

  due(ticks$: Observable<number>): Observable<() => void> {
    return ticks$.pipe(
      filter((tick) => this.byTick.has(tick)),
      mergeMap((tick) => {
        const due = [...(this.byTick.get(tick) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
        this.byTick.delete(tick);
        return due.map(([, fire]) => fire);
      }),
    );
  }
}
