import { advance, clamp, direction, distance, length, type Vec } from "../../model/vec.ts";
import type { Extent } from "../../rules/offsets.ts";
import { pointAt, resample } from "../../rules/polyline.ts";
import { pushOffWalls, type Room } from "./wall-margin.ts";

/** A squad's path, with its width: evenly spaced stations, each with its heading and the room on either side. */
export type Corridor = {
  /** Metres between stations, and from the first to the last. */
  step: number;
  length: number;
  /** Metres along it of the path's start and goal. It runs on past both where it can, for the ranks behind and ahead. */
  start: number;
  goal: number;
  /** For each station: x, y, heading x, heading y, and the metres that a member may stand to the left and right. */
  stations: Float32Array;
  /** They take none of its room: the files part for them. */
  trees: Tree[];
};

/** The middle and half-sides of a tree's box, and about how far along a corridor it stands. */
export type Tree = Vec & { halfX: number; halfY: number; along: number };

const STRIDE = 6;
const LEFT = 4;
const RIGHT = 5;

/** Metres of room lost for each metre nearer a narrows, which makes a funnel before it and after it. */
const TAPER = 0.8;

/** Metres to each side that room is measured for: enough to keep to one side, clear of a squad on the other. */
const roomMeasured = (halfWidth: number): number => 4 * halfWidth + 2;

export function buildCorridor(ground: Room, path: Vec[], extent: Extent, radius: number): Corridor {
  const eased = resample(pushOffWalls(ground, resample(path), extent.halfWidth + radius + 0.3));
  const step = distance(eased[0], eased[1]);
  // A probe this wide cannot slip past a thin wall that lies between two stations.
  const probe = Math.max(0.52, radius + 0.05);
  const before = extendLine(ground, eased, extent.rear, step, probe).reverse();
  const after = extendLine(ground, eased.toReversed(), extent.front, step, probe);
  const points = [...before, ...eased, ...after];

  const stations = new Float32Array(STRIDE * points.length);
  points.forEach((at, index) => {
    // The heading is taken over a longer stretch where there is room, so that a wide line wheels gradually.
    const span = clamp(Math.min(ground.clearance(at.x, at.y), extent.halfWidth) * 1.3, 1, 30) / step;
    const heading = direction(pointAt(points, index - span), pointAt(points, index + span), { x: 0, y: 1 });
    const most = roomMeasured(extent.halfWidth);
    const left = roomAlong(ground, at, { x: -heading.y, y: heading.x }, most, probe);
    const right = roomAlong(ground, at, { x: heading.y, y: -heading.x }, most, probe);
    stations.set([at.x, at.y, heading.x, heading.y, left, right], STRIDE * index);
  });
  taper(stations, TAPER * step);
  const start = before.length * step;
  return {
    step,
    length: (points.length - 1) * step,
    start,
    goal: start + (eased.length - 1) * step,
    stations,
    trees: [],
  };
}

/**
 * A place on a corridor. `find` reads the first four fields and writes the rest: it runs for every unit at every
 * step, and numbers passed to a function that is not inlined are allocated.
 */
export class Lane {
  /** Metres along the corridor and across from its middle, for a squad of this half-width that is squeezed to fit. */
  along = 0.5;
  across = 0.5;
  halfWidth = 0.5;
  /** Metres across that the whole squad keeps, where there is room. */
  shift = 0;
  x = 0.5;
  y = 0.5;
  headingX = 0.5;
  headingY = 0.5;

  /** Finds a point of the middle line, or of a squad's lane. */
  at(corridor: Corridor, along: number, across = 0, halfWidth = 0): this {
    this.along = along;
    this.across = across;
    this.halfWidth = halfWidth;
    this.find(corridor);
    return this;
  }

  find({ stations, step }: Corridor): void {
    const last = stations.length / STRIDE - 1;
    const position = this.along <= 0 ? 0 : this.along / step;
    const station = position >= last ? last - 1 : position | 0;
    const share = position >= last ? 1 : position - station;
    const a = (STRIDE * station) | 0;
    const b = a + STRIDE;
    const left = stations[a + LEFT] + (stations[b + LEFT] - stations[a + LEFT]) * share;
    const right = stations[a + RIGHT] + (stations[b + RIGHT] - stations[a + RIGHT]) * share;
    let aside = this.across;
    let half = this.halfWidth;
    if (2 * half > left + right) {
      aside *= (left + right) / (2 * half);
      half = (left + right) / 2;
    }
    aside += this.shift < half - left ? half - left : this.shift > right - half ? right - half : this.shift;

    let headingX = stations[a + 2] + (stations[b + 2] - stations[a + 2]) * share;
    let headingY = stations[a + 3] + (stations[b + 3] - stations[a + 3]) * share;
    const squared = headingX * headingX + headingY * headingY;
    // Where the way doubles back, two headings can cancel out.
    const scale = squared > 1e-12 ? 1 / Math.sqrt(squared) : 0;
    this.headingX = headingX = scale > 0 ? headingX * scale : stations[a + 2];
    this.headingY = headingY = scale > 0 ? headingY * scale : stations[a + 3];
    this.x = stations[a] + (stations[b] - stations[a]) * share + aside * headingY;
    this.y = stations[a + 1] + (stations[b + 1] - stations[a + 1]) * share - aside * headingX;
  }
}

/** The width at a station, from one outermost member's centre to the other's. Infinity if either side is open. */
export function roomAt({ stations }: Corridor, station: number, halfWidth: number): number {
  const [left, right] = [stations[STRIDE * station + LEFT], stations[STRIDE * station + RIGHT]];
  return Math.max(left, right) < 0.99 * roomMeasured(halfWidth) ? left + right : Infinity;
}

/** The least width, from one outermost member's centre to the other's, over a stretch. */
export function leastWidth({ stations, step }: Corridor, from: number, to: number): number {
  let least = Infinity;
  const last = Math.min(stations.length / STRIDE - 1, Math.ceil(to / step));
  for (let station = Math.max(0, Math.floor(from / step)); station <= last; station++) {
    least = Math.min(least, stations[STRIDE * station + LEFT] + stations[STRIDE * station + RIGHT]);
  }
  return least;
}

/** Metres over which a bend is measured. Members cut across anything shorter. */
const BEND_SPAN = 3;

/** The speed at which a stretch's bends can be taken, and from which those in the metres `beyond` it can be braked for. */
export function speedForBends(
  { stations, step }: Corridor,
  { from, to, beyond }: { from: number; to: number; beyond: number },
  acceleration: number,
  radiansPerSecond: number,
): number {
  const span = Math.ceil(BEND_SPAN / step);
  const last = Math.min(stations.length / STRIDE - 1 - span, Math.ceil((to + beyond) / step));
  let least = Infinity;
  for (let station = Math.max(0, Math.floor(from / step)); station <= last; station++) {
    const a = STRIDE * station;
    const b = a + STRIDE * span;
    const radius =
      (span * step) / length(stations[b + 2] - stations[a + 2], stations[b + 3] - stations[a + 3]);
    const squared = radius * Math.min(1.3 * acceleration, radius * radiansPerSecond * radiansPerSecond);
    least = Math.min(least, squared + 2 * acceleration * Math.max(0, station * step - to));
  }
  return Math.sqrt(least);
}

/** Stations each way in which a member is looked for. It covers any corner that one can cut. */
const TRACKED_STATIONS = 8;

/** How far along the corridor a point is, looking only near where it was, so as not to jump to another bend. */
export function trackAlong({ stations, step }: Corridor, was: number, x: number, y: number): number {
  const from = Math.round(was / step);
  const last = Math.min(stations.length / STRIDE - 1, from + TRACKED_STATIONS);
  let nearest = Math.min(from, last);
  let least = Infinity;
  for (let station = Math.max(0, from - TRACKED_STATIONS); station <= last; station++) {
    const dx = stations[STRIDE * station] - x;
    const dy = stations[STRIDE * station + 1] - y;
    if (dx * dx + dy * dy >= least) continue;
    least = dx * dx + dy * dy;
    nearest = station;
  }
  return nearest * step;
}

/** Stations that carry a line on beyond its first point, for up to `metres`. */
function extendLine(ground: Room, line: Vec[], metres: number, step: number, probe: number): Vec[] {
  const outward = direction(line[Math.min(3, line.length - 1)], line[0], { x: 0, y: 0 });
  const count = Math.floor(roomAlong(ground, line[0], outward, metres + step, probe) / step);
  return Array.from({ length: count }, (_, index) => advance(line[0], outward, (index + 1) * step));
}

/** How far, up to `most`, a disc can go from a point along a unit vector. */
function roomAlong(ground: Room, from: Vec, way: Vec, most: number, radius: number): number {
  let gone = 0;
  for (let hop = 0; hop < 24 && gone < most; hop++) {
    const free = ground.clearance(from.x + way.x * gone, from.y + way.y * gone) - radius;
    if (free < 0.02) break;
    gone += free;
  }
  return Math.min(gone, most);
}

function taper(stations: Float32Array, perStation: number): void {
  for (const side of [LEFT, RIGHT]) {
    for (let at = side + STRIDE; at < stations.length; at += STRIDE) {
      stations[at] = Math.min(stations[at], stations[at - STRIDE] + perStation);
    }
    for (let at = stations.length - 2 * STRIDE + side; at >= 0; at -= STRIDE) {
      stations[at] = Math.min(stations[at], stations[at + STRIDE] + perStation);
    }
  }
}
