import type { FoundPath, Search } from "./ground.ts";

/** Work that pauses often, yielding how many steps it has just taken. */
export type Work<T> = Generator<number, T, void>;

/** Spreads work over calls. Each piece is paid for before the next begins, however the steps are divided. */
export function steppedSearch(work: Work<FoundPath>): Search {
  let unfinished: Work<FoundPath> | undefined = work;
  let owed = 0;
  const search = {
    found: undefined as FoundPath | undefined,
    advance(steps: number): number {
      let used = 0;
      while (unfinished && used + 1 <= steps) {
        if (owed === 0) {
          const piece = unfinished.next();
          if (piece.done) {
            search.found = piece.value;
            unfinished = undefined;
            return used + 1;
          }
          owed = piece.value;
        }
        const paid = Math.min(owed, Math.floor(steps - used));
        owed -= paid;
        used += paid;
      }
      return used;
    },
    release(): void {
      unfinished = undefined;
    },
  };
  return search;
}
