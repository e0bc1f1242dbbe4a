import { describeLoss } from "../../formats/recording/recording.ts";
import { printable } from "../../model/text.ts";
import { logToConsole } from "../node/console-log.ts";
import { withErrorPrefix } from "../node/read-file.ts";
import { loadRecording } from "../node/recording-files.ts";
import { Replay } from "../recording/replay.ts";
import type { Verbosity } from "../node/verbosity.ts";
import { CheckFailed } from "./exit-status.ts";
import { showProgress } from "./progress.ts";
import { importSetup } from "./setup.ts";
import { formatSummary, EventCounter } from "./summary.ts";

export type ReplayOptions = { setup?: string; log: Verbosity; json?: true };

/** What `musterline replay` does. */
export async function replayRecording(file: string, options: ReplayOptions): Promise<void> {
  const recording = await loadRecording(file);
  const { firstTick, lastTick, isCutShort, isOlder, damage, hashCount } = recording;
  const setup = await importSetup(options.setup);
  const progress = showProgress(lastTick, "ticks");
  const counter = new EventCounter();
  const report = await withErrorPrefix(file, () => {
    const replay = new Replay(recording, setup, (battle) => {
      counter.watch(battle);
      logToConsole(battle, options.log, progress.print);
    });
    while (!replay.divergence && replay.advance()) progress.update(replay.battle.ticks);
    const summary = counter.summary(replay.battle, firstTick);
    const divergence = replay.divergence && { ...replay.divergence, detail: replay.compareAtKeyframe() };
    replay.battle.stop();
    return { ...summary, firstTick, cutShort: isCutShort, damage, checked: !isOlder, divergence };
  }).finally(progress.stop);

  const loss = describeLoss(recording);
  const older = isOlder
    ? "unchecked: it is from an older simulation version, and plays from its keyframes"
    : "";
  const { divergence } = report;
  if (options.json) {
    console.log(JSON.stringify(report));
    for (const note of [loss, older]) if (note) console.error(`note: ${note}`);
  } else if (!divergence) {
    const matching = hashCount > 0 ? `${hashCount} checked, and none differs` : "none had been written yet";
    console.log(
      formatSummary(file, report, [
        [damage ? "Damage" : "Cut", loss],
        ["Hashes", older || matching],
      ]),
    );
  }
  if (!divergence) return;
  const { tick, agreedAt, what, detail } = divergence;
  const lines = [
    `${file}: The replay differs at tick ${tick}, having agreed at tick ${agreedAt}`,
    `  What differs: ${what}`,
    ...(detail ? [`  First value:  ${detail}`] : []),
    ...(options.setup ? [] : ["  If the battle had a registry, pass it with --setup."]),
  ];
  throw new CheckFailed(lines.map(printable).join("\n"));
}
