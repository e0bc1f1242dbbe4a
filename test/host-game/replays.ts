import { expect } from "vitest";
import { recorded, replayed } from "../recordings/recorded.ts";

/** Records what `play` does to a battle, and checks that a replay has the same hash at every tick. */
export function expectReplays(battle, options, play) {
  const recording = recorded(battle);
  play();
  const replay = replayed(recording.finish(), options);
  expect([replay.divergence, replay.battle.hash()]).toEqual([undefined, battle.hash()]);
}
