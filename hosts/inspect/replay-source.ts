import type { Battle } from "../../index.ts";

/** A battle that gives the same result each time that it is run: a scenario or a recording. */
export type ReplaySource = {
  /** Its last tick, as far as is known. */
  readonly last: number;
  /** Runs one tick and its requests. */
  advance(): void;
  /** Goes to a tick that has been played, or to a keyframe before it. */
  rewind(tick: number): void;
};

/** What a source reports to. */
export type SourceListener = {
  /** Is given each new battle before anything happens in it. */
  watch(battle: Battle): void;
  /** Reports an unexpected refusal, a divergence or damage. */
  onProblem(message: string): void;
};
