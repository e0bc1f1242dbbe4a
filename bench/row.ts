/** One line of the benchmark's table: two figures from the same run, and what their ratio should be. */
export type Row = {
  work: string;
  beside: string;
  ours: number;
  theirs: number;
  unit: "ms" | "bytes" | "s" | "%" | "squads";
  /** `atLeast` is for theirs ÷ ours, and `atMost` for ours ÷ theirs. A row with neither is only shown. */
  target?: { atLeast: number } | { atMost: number };
  /** Why the figure does not count, if it does not. */
  fault?: string;
};

/** Milliseconds that a call takes. */
export function timed(run: () => void): number {
  const start = performance.now();
  run();
  return performance.now() - start;
}

/** The least of several measurements, which is the one that the machine disturbed least. */
export const best = (times: number, measure: () => number): number =>
  Math.min(...Array.from({ length: times }, measure));
