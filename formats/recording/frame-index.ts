import { firstIndexAtTick } from "../tick-search.ts";
import { readBody, readFrames, type ByteSource, type Frame, type FrameKind } from "./frames.ts";

const FRAMES_PER_PAGE = 256;

/** A run of frames. `tick` is its first frame's, and `before` has the last frame of each kind that precedes it. */
type Page = { tick: number; previous?: Frame; count: number; before: Partial<Record<FrameKind, Frame>> };

/** Finds a recording's frames by tick. It keeps one entry for each page of frames, and reads a page when it is needed. */
export class FrameIndex {
  /** The last frame of all. */
  last: Frame | undefined;
  private readonly pages: Page[] = [];
  private readonly lastOfKind: Page["before"] = {};
  private cached: { page: Page; frames: Frame[] } | undefined;

  constructor(private readonly source: ByteSource) {}

  /** Frames are added in the file's order, before any is looked up. */
  add(frame: Frame): void {
    const page = this.pages.at(-1);
    if (page && page.count < FRAMES_PER_PAGE) page.count++;
    else this.pages.push({ tick: frame.tick, previous: this.last, count: 1, before: { ...this.lastOfKind } });
    this.last = this.lastOfKind[frame.kind] = frame;
  }

  /** The frames from tick `from` to tick `to`, both included. */
  *between(from: number, to = Infinity): Generator<Frame> {
    for (
      let place = Math.max(0, firstIndexAtTick(this.pages, from) - 1);
      this.pages[place]?.tick <= to;
      place++
    ) {
      const frames = this.framesOf(this.pages[place]);
      for (let at = firstIndexAtTick(frames, from); frames[at]?.tick <= to; at++) yield frames[at];
    }
  }

  /** The first frame of a kind at or after a tick. */
  firstFrom(kind: FrameKind, tick: number): Frame | undefined {
    if (!this.lastOfKind[kind] || this.lastOfKind[kind].tick < tick) return undefined;
    for (const frame of this.between(tick)) if (frame.kind === kind) return frame;
  }

  /** The last frame of a kind at or before a tick. */
  lastUpTo(kind: FrameKind, tick: number): Frame | undefined {
    const page: Page | undefined = this.pages[firstIndexAtTick(this.pages, tick + 1) - 1];
    if (!page) return undefined;
    return this.framesOf(page).findLast((it) => it.kind === kind && it.tick <= tick) ?? page.before[kind];
  }

  bodyOf(frame: Frame): Uint8Array {
    return readBody(this.source, frame);
  }

  private framesOf(page: Page): Frame[] {
    if (this.cached?.page === page) return this.cached.frames;
    const frames: Frame[] = [];
    for (const frame of readFrames(this.source, page.previous)) if (frames.push(frame) === page.count) break;
    this.cached = { page, frames };
    return frames;
  }
}
