import { describeLoss, type Recording } from "../../formats/recording/recording.ts";
import type { BattleOptions } from "../../index.ts";
import { Replay } from "../recording/replay.ts";
import type { SourceListener, ReplaySource } from "./replay-source.ts";

/** A recording, which has keyframes of its own. */
export function recordingSource(
  recording: Recording,
  options: BattleOptions,
  { watch, onProblem }: SourceListener,
): ReplaySource {
  const replay = new Replay(recording, options, watch);
  if (recording.isOlder)
    onProblem("The recording is from an older simulation version: it plays from its keyframes, unchecked");
  const loss = describeLoss(recording);
  if (loss) onProblem(loss);
  return {
    last: recording.lastTick,
    advance() {
      replay.advance();
      const { divergence, battle } = replay;
      if (divergence?.tick === battle.ticks)
        onProblem(`The replay differs from the recording: ${divergence.what}`);
    },
    rewind: (tick) => replay.seek(tick),
  };
}
