import { extentOf } from "../../rules/offsets.ts";
import type { Anchor, March } from "./anchor.ts";
import { Lane, type Corridor } from "./corridor.ts";

/** A cut across the ground that a squad will cover: its middle, the way it runs, and the metres to either edge. */
export type Section = {
  along: number;
  x: number;
  y: number;
  headingX: number;
  headingY: number;
  half: number;
};

/** A squad on the march. If it has narrowed, members wait in their old places up to `wideUntil` metres along its corridor. */
export type Marcher = { anchor: Anchor; march: March; corridor: Corridor; wideUntil: number };

/** Metres left between the bodies of two squads. */
export const BERTH = 0.3;

const lane = new Lane();

/** The ground that a squad covers between two places along its corridor, cut at most `stride` metres apart. */
export function sweepOf(
  { anchor, march, corridor, wideUntil }: Marcher,
  from: number,
  to: number,
  stride: number,
  shift = march.shift,
): Section[] {
  const whole = extentOf(anchor.layout).halfWidth;
  const count = Math.max(1, Math.ceil((to - from) / stride));
  lane.shift = shift;
  return Array.from({ length: count + 1 }, (_, index) => {
    const along = from + ((to - from) * index) / count;
    const halfWidth = along < wideUntil ? whole : anchor.extent.halfWidth;
    const { x, y, headingX, headingY } = lane.at(corridor, along, 0, halfWidth);
    lane.at(corridor, along, halfWidth, halfWidth);
    return { along, x, y, headingX, headingY, half: (lane.x - x) * headingY - (lane.y - y) * headingX };
  });
}

/** The first section of one sweep that comes within `margin` metres of another, or undefined. */
export function firstWithin(
  own: readonly Section[],
  other: readonly Section[],
  margin: number,
): Section | undefined {
  const first = own[0];
  const reach =
    own.reduce((most, { half }) => Math.max(most, half), 0) + own[own.length - 1].along - first.along;
  const near = other.filter(({ x, y, half }) => {
    const within = reach + half + 2 * margin;
    return (x - first.x) * (x - first.x) + (y - first.y) * (y - first.y) < within * within;
  });
  return own.find((section) => near.some((theirs) => crosses(section, theirs, margin)));
}

/** How many sections of one sweep come within `margin` metres of another. */
export const countWithin = (own: readonly Section[], other: readonly Section[], margin: number): number =>
  own.filter((section) => other.some((theirs) => crosses(section, theirs, margin))).length;

/** Whether one section, as a line, enters the box that lies `margin` round another. */
function crosses(own: Section, { x, y, headingX, headingY, half }: Section, margin: number): boolean {
  const dx = own.x - x;
  const dy = own.y - y;
  const cosine = Math.abs(own.headingX * headingX + own.headingY * headingY);
  const sine = Math.abs(own.headingX * headingY - own.headingY * headingX);
  return (
    Math.abs(dx * headingX + dy * headingY) < margin + own.half * sine &&
    Math.abs(dx * headingY - dy * headingX) < half + margin + own.half * cosine &&
    Math.abs(dx * own.headingX + dy * own.headingY) < margin * cosine + (half + margin) * sine
  );
}
