import type { Field } from "../field.ts";
import { setSpeedLimit } from "../units/modifiers.ts";
import type { Anchor } from "./anchor.ts";

/** Gives each member the speed limit of the ground that it stands on. */
export function applyGroundSpeeds(
  field: Field,
  anchor: Anchor,
  speedAt: (x: number, y: number) => number,
): void {
  const { x, y, speedLimit } = field.units;
  for (const row of anchor.rows) {
    if (speedAt(x[row], y[row]) === field.groundSpeeds[row]) continue;
    const was = speedLimit[row];
    setSpeedLimit(field, row);
    if (speedLimit[row] === was) continue;
    anchor.inStep = false;
    anchor.isPaceStale = true;
    // The list of contacts has a margin for the old speed only.
    if (speedLimit[row] > was) field.contacts.stepsLeft = 0;
  }
}
