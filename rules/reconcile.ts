import type { Vec } from "../model/vec.ts";

/** Spacings. Slots nearer than this in depth are of one rank, and nearer than this across are of one file. */
const SAME = 0.45;

/** A step across counts as this many steps back, so that a gap is filled from its own file where it can be. */
const ACROSS = 8;

/**
 * Fills each vacant slot from behind, until every gap is in the rear rank.
 * `held` gives each member's slot, or -1, and is changed in place.
 */
export function stepUp(
  slots: readonly Vec[],
  held: number[],
  spacing: number,
  fits: (member: number, slot: number) => boolean,
): void {
  const holder = new Array<number>(slots.length).fill(-1);
  held.forEach((slot, member) => slot >= 0 && (holder[slot] = member));
  for (const gap of frontToRear(slots)) {
    if (holder[gap] >= 0) continue;
    let from = -1;
    let least = Infinity;
    for (let slot = 0; slot < slots.length; slot++) {
      const behind = slots[gap].y - slots[slot].y;
      if (holder[slot] < 0 || behind < SAME * spacing) continue;
      const cost = behind + ACROSS * Math.abs(slots[gap].x - slots[slot].x);
      if (cost < least && fits(holder[slot], gap)) [from, least] = [slot, cost];
    }
    if (from < 0) continue;
    [holder[gap], holder[from]] = [holder[from], -1];
    held[holder[gap]] = gap;
  }
}

/** Slot indices from the front rank to the rear, and from the middle of each rank outward. */
export const frontToRear = (slots: readonly Vec[]): number[] =>
  slots
    .map((_, slot) => slot)
    .sort((a, b) => slots[b].y - slots[a].y || Math.abs(slots[a].x) - Math.abs(slots[b].x) || a - b);

/** Places for `count` more at the back of the files, the shortest file first. */
export function rearPlaces(slots: readonly Vec[], count: number, spacing: number): Vec[] {
  const tails: Vec[] = [];
  for (const slot of frontToRear(slots).reverse()) {
    if (!tails.some((tail) => Math.abs(tail.x - slots[slot].x) < 2 * SAME * spacing)) tails.push(slots[slot]);
  }
  const places: Vec[] = [];
  while (places.length < count) {
    const file = frontToRear(tails)[0];
    tails[file] = { x: tails[file].x, y: tails[file].y - spacing };
    places.push(tails[file]);
  }
  return places;
}
