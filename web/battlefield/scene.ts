import type { GroundPicture } from "../../formats/ground-picture.ts";
import type { Axes } from "../../model/axes.ts";
import type { Outline } from "../../model/terrain.ts";
import type { Vec } from "../../model/vec.ts";

/** The bits of a unit's `marks`. */
export const Mark = {
  /** The player's own unit: larger, with a white rim. */
  own: 1,
  mounted: 2,
  /** Dying or leaving: grey and faint, and never picked. */
  fading: 4,
  /** Out of focus, such as outside the selection. */
  dimmed: 8,
  selected: 16,
} as const;

/** Every unit at one moment. The arrays may be longer than `count` needs, and may be used again. */
export type UnitFrame = {
  count: number;
  /** x and y for each unit, in metres. */
  position: ArrayLike<number>;
  /** x and y of a unit vector for each unit. */
  facing: ArrayLike<number>;
  /** Metres. */
  radius: ArrayLike<number>;
  /** From `sideColour` or `captainColour`. */
  colour: ArrayLike<number>;
  /** Sums of `Mark`. */
  marks: ArrayLike<number>;
  /** From 0 to 1. A unit that is hurt has a bar. */
  health?: ArrayLike<number>;
  /** x and y of where each unit means to go, or NaN. Each is drawn as a line from the unit. */
  intent?: ArrayLike<number>;
};

/** All that a battlefield shows. Each `colour` is an index into the palette. */
export type BattlefieldScene = {
  /** Which way y grows on the screen. */
  axes: Axes;
  /** Null for an endless plain. */
  ground: GroundPicture | null;
  obstacles: readonly Outline[];
  /** `colour` is the owner's, or `NEUTRAL`. */
  flags: readonly { at: Vec; radius: number; colour: number }[];
  /** Ground that is further than `metres` from all of these points is dark. Null for no fog. */
  sight?: { metres: number; from: readonly Vec[] } | null;
  units: UnitFrame;
  /** x and y for each slot. */
  slots: ArrayLike<number>;
  /** x and y for each slot of an order that is still being placed. */
  ghost: ArrayLike<number>;
  paths: readonly { points: readonly Vec[]; colour: number }[];
  teleports: readonly { from: Vec; to: Vec; colour: number }[];
  /** Plain text, just above `at`. One that would cover an earlier one is left out. */
  labels: readonly { at: Vec; text: string; colour: number }[];
};

/** A plain with nothing on it. */
export const EMPTY_SCENE: Readonly<BattlefieldScene> = {
  axes: "yDown",
  ground: null,
  obstacles: [],
  flags: [],
  units: { count: 0, position: [], facing: [], radius: [], colour: [], marks: [] },
  slots: [],
  ghost: [],
  paths: [],
  teleports: [],
  labels: [],
};

/** The index of the unit nearest to a point, if its edge is within `reach` metres. */
export function nearestUnit(units: UnitFrame, at: Vec, reach: number): number | null {
  let nearest: number | null = null;
  let least = reach;
  for (let unit = 0; unit < units.count; unit++) {
    const gap =
      Math.hypot(units.position[2 * unit] - at.x, units.position[2 * unit + 1] - at.y) - units.radius[unit];
    if (gap < least && !(units.marks[unit] & Mark.fading)) {
      nearest = unit;
      least = gap;
    }
  }
  return nearest;
}
