import { mean, subtract, type Vec } from "../model/vec.ts";

/**
 * The same slots as a centred column of so many files. Neighbouring files merge like a zip, so that nobody
 * crosses another's way, and each slot keeps its index and so its holder.
 */
export function narrow(slots: readonly Vec[], files: number, gap: number): Vec[] {
  const leftToRight = slots.map((_, slot) => slot).sort((a, b) => slots[a].x - slots[b].x || a - b);
  const column = new Array<Vec>(slots.length);
  for (let file = 0; file < files; file++) {
    const from = Math.round((file * slots.length) / files);
    const to = Math.round(((file + 1) * slots.length) / files);
    const lateness = (slot: number): number => Math.abs(slots[slot].x) - 2 * slots[slot].y;
    const frontToRear = leftToRight.slice(from, to).sort((a, b) => lateness(a) - lateness(b) || a - b);
    frontToRear.forEach((slot, rank) => (column[slot] = { x: file * gap, y: -rank * gap }));
  }
  const centre = mean(column);
  return column.map((slot) => subtract(slot, centre));
}
