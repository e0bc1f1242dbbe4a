import { unpackFrame } from "../../formats/wire/frame.ts";
import { Mirror } from "../../hosts/client/index.ts";

/** All that a frame holds, as text. Its parts are compressed, so a search of its bytes would find nothing. */
export const textOf = (frame) => JSON.stringify(unpackFrame(frame));

/** One client of a feed. `read` applies the next frame, and returns it. */
export function watcher(feed, peer?: string) {
  const [viewer, mirror] = [feed.viewer(peer), new Mirror()];
  const read = (now?: number) => {
    const frame = viewer();
    mirror.apply(frame, now);
    return frame;
  };
  return { mirror, viewer, read };
}

export const idsIn = (mirror) =>
  mirror
    .units()
    .map(({ id }) => id)
    .sort();
