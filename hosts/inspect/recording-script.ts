import { describeLoss, type Recording } from "../../formats/recording/recording.ts";
import type { BattleOptions } from "../../index.ts";
import { Replay } from "../recording/replay.ts";
import type { Audience, Script } from "./script.ts";

/** A recording, which has keyframes of its own. */
export function recordingScript(
  recording: Recording,
  options: BattleOptions,
  { watch, surprise }: Audience,
): Script {
  const replay = new Replay(recording, options, watch);
  if (recording.isOlder)
    surprise("The recording is from an older simulation version: it plays from its keyframes, unchecked");
  const loss = describeLoss(recording);
  if (loss) surprise(loss);
  return {
    last: recording.lastTick,
    advance() {
      replay.advance();
      const { divergence, battle } = replay;
      if (divergence?.tick === battle.ticks)
        surprise(`The replay differs from the recording: ${divergence.what}`);
    },
    rewind: (tick) => replay.seek(tick),
  };
}
