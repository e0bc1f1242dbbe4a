import type { Battle } from "../../index.ts";

/** A battle that gives the same result each time that it is run: a scenario or a recording. */
export type Script = {
  /** Its last tick, as far as is known. */
  readonly last: number;
  /** Runs one tick and its requests. */
  advance(): void;
  /** Goes to a tick that has been played, or to a keyframe before it. */
  rewind(tick: number): void;
};

/** Who hears a script. */
export type Audience = {
  /** Is given each new battle before anything happens in it. */
  watch(battle: Battle): void;
  /** Something has not gone as it was written. */
  surprise(message: string): void;
};
