import { LIMITS } from "../../../model/limits.ts";
import type { Vec } from "../../../model/vec.ts";
import { cover } from "./cover.ts";
import { moved, type Outline } from "./outlines.ts";
import { type Stroke, tooMuchToDraw } from "./strokes.ts";

/** Cells that may be painted, overlaps counted. */
const MAX_WORK = 64 * LIMITS.gridSide * LIMITS.gridSide;
/** What a row that an edge crosses counts as, and a run of cells. They take about as long as painting this many cells. */
const EDGE_WORK = 128;
const RUN_WORK = 8;

/** A tile's shapes as runs of cells from its own corner: a row, a first column and an end for each. */
type Stamp = number[];

/** A grid of cells that strokes are painted on. */
export class Canvas {
  readonly cells: Uint8Array;
  readonly width: number;
  readonly height: number;
  /** The tile at its corner. */
  readonly #origin: Vec;
  /** Cells along a tile. */
  readonly #scale: Vec;
  #work = 0;

  constructor(origin: Vec, scale: Vec, width: number, height: number) {
    this.cells = new Uint8Array(width * height);
    this.width = width;
    this.height = height;
    this.#origin = origin;
    this.#scale = scale;
  }

  paint({ objects, tiles, chunks, shift }: Stroke): void {
    const [origin, scale] = [this.#origin, this.#scale];
    const stamps = new Map(
      [...tiles].map(([gid, { outlines, value }]) => [
        gid,
        { stamp: outlines && this.#stampOf(outlines), value },
      ]),
    );
    for (const { x, y, width, gids } of chunks) {
      const corner = { x: x + shift.x - origin.x, y: y + shift.y - origin.y };
      for (let cell = 0; cell < gids.length; cell++) {
        const tile = gids[cell] === 0 ? undefined : stamps.get(gids[cell]);
        if (!tile) continue;
        const down = corner.y + Math.floor(cell / width);
        const left = Math.round((corner.x + (cell % width)) * scale.x);
        const top = Math.round(down * scale.y);
        const { stamp, value } = tile;
        if (stamp) {
          for (let at = 0; at < stamp.length; at += 3)
            this.#fill(top + stamp[at], left + stamp[at + 1], left + stamp[at + 2], value);
        } else {
          for (let row = top; row < Math.round((down + 1) * scale.y); row++)
            this.#fill(row, left, left + scale.x, value);
        }
      }
    }
    for (const { outline, value } of objects) {
      const inCells = moved(outline, ({ x, y }) => ({
        x: (x - origin.x) * scale.x,
        y: (y - origin.y) * scale.y,
      }));
      this.#cover(inCells, this.width, this.height, (row, from, to) => this.#fill(row, from, to, value));
    }
  }

  #stampOf(outlines: Outline[]): Stamp {
    // Shapes may reach out of their tile on any side, as far as the map does.
    const { width, height } = this;
    const stamp: Stamp = [];
    for (const outline of outlines) {
      const inCells = moved(outline, ({ x, y }) => ({
        x: x * this.#scale.x + width,
        y: y * this.#scale.y + height,
      }));
      this.#cover(inCells, 2 * width, 2 * height, (row, from, to) => {
        if (from < to) stamp.push(row - height, from - width, to - width);
      });
    }
    return stamp;
  }

  #cover(
    outline: Outline,
    width: number,
    height: number,
    run: (row: number, from: number, to: number) => void,
  ): void {
    const { corners } = outline;
    corners.forEach(({ y }, index) =>
      this.#spend(EDGE_WORK * Math.min(height, Math.abs(y - (corners.at(index - 1) as Vec).y))),
    );
    cover(outline, width, height, run);
  }

  #fill(row: number, from: number, to: number, value: number): void {
    const start = Math.max(0, from);
    const end = row < 0 || row >= this.height ? start : Math.max(start, Math.min(this.width, to));
    this.#spend(RUN_WORK + end - start);
    if (start < end) this.cells.fill(value, row * this.width + start, row * this.width + end);
  }

  #spend(work: number): void {
    if ((this.#work += work) > MAX_WORK) throw tooMuchToDraw();
  }
}

/** The same picture at half the size, or undefined if that would lose anything. */
export function halved(cells: Uint8Array, width: number): Uint8Array | undefined {
  if (width % 2 !== 0 || (cells.length / width) % 2 !== 0) return undefined;
  const half = new Uint8Array(cells.length / 4);
  for (let cell = 0, at = 0; at < half.length; cell += width) {
    for (const end = cell + width; cell < end; cell += 2) {
      const value = cells[cell];
      if (cells[cell + 1] !== value || cells[cell + width] !== value || cells[cell + width + 1] !== value)
        return undefined;
      half[at++] = value;
    }
  }
  return half;
}
