import { length } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import type { Anchor } from "./anchor.ts";
import { Stalled } from "./progress.ts";

/** Radii of the spacing to which a host's avoidance may spread a tight shape. */
const SPREAD_SPACING = 4;

/** Seconds in which a settling squad as a whole gets no nearer, after which those who jostle or swing count as there. */
const RESTLESS_SECONDS = 3;

/** Lets members stand whom a host's mover has brought near their places, and brings no nearer. */
export function acceptShortfalls({ units, settings }: Field, anchor: Anchor): void {
  const { x, y, intentX, intentY, shouldMove, stalled, shortfall, override } = units;
  const spread = Math.max(0, (SPREAD_SPACING * anchor.radius) / anchor.spacing - 1);
  const isRestless = anchor.arrival !== null && anchor.arrival.waited >= RESTLESS_SECONDS;
  for (const row of anchor.rows) {
    if (!shouldMove[row]) continue;
    shortfall[row] = 0;
    const isOnSlot = override[row] === MoveOverride.none;
    if (!isRestless && (stalled[row] < Stalled.nearEnough || (isOnSlot && anchor.speed > 0))) continue;
    const gap = length(intentX[row] - x[row], intentY[row] - y[row]);
    const fromCentre = isOnSlot ? length(intentX[row] - anchor.x, intentY[row] - anchor.y) : 0;
    const tolerance = settings.figures.moverTolerance + spread * fromCentre;
    if (gap > tolerance) continue;
    shortfall[row] = isRestless ? tolerance : gap;
    shouldMove[row] = stalled[row] = 0;
  }
}
