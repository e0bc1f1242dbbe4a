import type { Observable } from "rxjs";
import type { TimelineEntry, SessionInfo } from "../../formats/inspector-protocol.ts";
import type { Battle, Transition } from "../../index.ts";
import type { BattleSample } from "./sampler.ts";

/** A battle through time, with a playhead: a host's live one, or one that is played from a file. */
export interface Timeline {
  readonly mode: SessionInfo["mode"];
  /** The battle at the playhead, or for a live one at its present. */
  readonly battle: Battle;
  /** The ticks that the playhead can go to. */
  readonly first: number;
  readonly last: number;
  /** Each entry of the timeline, once. It completes when the battle is stopped. */
  readonly entries$: Observable<TimelineEntry>;
  /** Each transition that the playhead passes as it plays or steps forward. */
  readonly transitions$: Observable<Transition>;
  /** What the host's own tick throws, or rejects with. */
  readonly failures$: Observable<unknown>;

  /** The battle at the playhead. */
  sample(): BattleSample;
  /** Lets the playhead move on, or keeps it where it is. */
  setPaused(isPaused: boolean): void;
  /** Runs one tick, if the clock is the inspector's and there is one to run. */
  advance(): boolean;
  step(by: 1 | -1): void;
  /** Moves toward a tick until `deadline` on the performance clock, and says whether it is there. */
  seek(tick: number, deadline: number): boolean;
  close(): void;
}
