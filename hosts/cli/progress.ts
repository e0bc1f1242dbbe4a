import { SingleBar } from "cli-progress";

/** A progress bar on standard error, shown only on a terminal. */
export type Progress = {
  /** Cheap enough to call at every tick, and needs no turn of the event loop. */
  update(done: number): void;
  /** Prints a line above the bar. */
  print(line: string): void;
  stop(): void;
};

/** Milliseconds between redraws. */
const REDRAW = 100;

/** Starts a bar that counts to `total` of `unit`, such as "ticks". */
export function showProgress(total: number, unit: string): Progress {
  const { stderr } = process;
  if (!stderr.isTTY) return { update: () => undefined, print: console.error, stop: () => undefined };
  const format = `{bar} {value}/{total} ${unit}`;
  // With line wrapping left alone, an interrupt leaves the terminal as it was.
  const bar = new SingleBar({
    format,
    stream: stderr,
    clearOnComplete: true,
    linewrap: true,
    forceRedraw: true,
  });
  bar.start(total, 0);
  let drawn = performance.now();
  return {
    update(done) {
      if (performance.now() - drawn < REDRAW) return;
      drawn = performance.now();
      bar.update(done);
      bar.render();
    },
    print(line) {
      stderr.cursorTo(0);
      stderr.clearLine(0);
      console.error(line);
    },
    stop: () => bar.stop(),
  };
}
