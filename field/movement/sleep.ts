import type { Field } from "../field.ts";
import type { Anchor } from "./anchor.ts";

/** Makes the next tick look at an anchor, after any change to it or to its members. */
export function wake(field: Field, anchor: Anchor): void {
  anchor.quiet = anchor.shovedFor = anchor.pressedFor = 0;
  anchor.inStep = false;
  anchor.isPaceStale = true;
  if (!anchor.crowded) field.contacts.stepsLeft = 0;
  if (field.awake.has(anchor)) return;
  field.asleep.remove(anchor);
  field.awake.add(anchor);
  field.contacts.stepsLeft = 0;
}

/** Sets an anchor's box round its members, with room for what each can walk in `seconds`. */
export function fitBox({ units }: Field, anchor: Anchor, seconds: number): void {
  const { x, y, radius, speedLimit } = units;
  let minX = Infinity;
  let minY = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let margin = 0;
  for (let member = 0; member < anchor.rows.length; member++) {
    const row = anchor.rows[member];
    const reach = radius[row] + speedLimit[row] * seconds;
    if (reach > margin) margin = reach;
    if (x[row] < minX) minX = x[row];
    if (x[row] > maxX) maxX = x[row];
    if (y[row] < minY) minY = y[row];
    if (y[row] > maxY) maxY = y[row];
  }
  anchor.minX = minX - margin;
  anchor.minY = minY - margin;
  anchor.maxX = maxX + margin;
  anchor.maxY = maxY + margin;
}

export function fallAsleep(field: Field, anchor: Anchor): void {
  field.awake.delete(anchor);
  anchor.crowded = false;
  fitBox(field, anchor, 0);
  if (anchor.rows.length > 0) field.asleep.insert(anchor);
}
