import { Color } from "pixi.js";

/** Hues in degrees: a cool family and a warm one. */
const FAMILIES = [
  [206, 164, 256, 186, 224],
  [6, 38, 338, 22, 52],
];
const TONES = [
  { s: 92, l: 64 },
  { s: 95, l: 80 },
  { s: 62, l: 54 },
  { s: 42, l: 68 },
];
const FAMILY_SIZE = FAMILIES[0].length * TONES.length;
const SIDES = ["#4db2ff", "#ff7a52", "#6fdc8c", "#d98cff", "#ffd84d", "#4de3d6"];

// Five hues and four tones share no factor, so stepping both at once meets every pair, and neighbours differ in both.
const captains = FAMILIES.flatMap((hues) =>
  Array.from({ length: FAMILY_SIZE }, (_, step) => ({
    h: hues[step % hues.length],
    ...TONES[step % TONES.length],
  })),
);
const COLOURS = ["#c9d3dc", ...SIDES, ...captains].map((colour) => new Color(colour).toNumber());

/** The colour of what belongs to no side. */
export const NEUTRAL = 0;

/** The colour of a side, counted from 0: blue, orange, then four more, and round again. */
export const sideColour = (side: number): number => 1 + (side % SIDES.length);

/** The colour of a side's captain, both counted from 0: twenty cool ones for side 0, twenty warm for side 1. */
export const captainColour = (side: number, captain: number): number =>
  1 + SIDES.length + (side % FAMILIES.length) * FAMILY_SIZE + (captain % FAMILY_SIZE);

/** A palette colour as 0xRRGGBB. */
export const rgb = (colour: number): number => COLOURS[colour] ?? COLOURS[NEUTRAL];

/** A palette colour for a page's legends and lists. */
export const cssColour = (colour: number): string => new Color(rgb(colour)).toHex();
