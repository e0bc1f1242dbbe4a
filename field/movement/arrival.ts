import { assertDefined } from "../../model/assert.ts";
import type { Blockage } from "../../model/events.ts";
import { minBy } from "../../model/min-by.ts";
import { distance, length, mean } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { positionAt } from "../units/unit-table.ts";
import { facingOf, type Anchor, type Arrival } from "./anchor.ts";
import { standAndReform } from "./march.ts";
import { isHeld, isLost, LONGEST_WAIT } from "./progress.ts";

/** Seconds for which a host's movers must stay on their slots, since they may only be passing through at speed. */
const REST_SECONDS = 0.5;

/** Whether a member is yet to stand still on its slot. One that stands and is touched is being shoved. */
const isMovingOrPushed = ({ units }: Field, row: number): boolean =>
  units.shouldMove[row] !== 0 || units.touching[row] !== 0;

/** Reports a settling squad once its members stand on their slots, or once those who do not never will. */
export function checkArrival(field: Field, anchor: Anchor, arrival: Arrival): void {
  const { x, y, intentX, intentY, override } = field.units;
  if (isHeld(field, anchor)) return;
  let coming = 0;
  let gap = 0;
  for (const row of anchor.rows) {
    if (override[row] === MoveOverride.fighting) return;
    if (override[row] !== MoveOverride.none || !isMovingOrPushed(field, row)) continue;
    if (!isLost(field, row)) coming++;
    gap += length(intentX[row] - x[row], intentY[row] - y[row]);
  }
  const seconds = 1 / field.settings.tickRate;
  arrival.waited += seconds;
  if (gap < arrival.leastGap - 0.1) [arrival.leastGap, arrival.waited] = [gap, 0];
  arrival.stood = coming > 0 ? 0 : arrival.stood + seconds;
  const mayDrift = !anchor.walks && arrival.stood < REST_SECONDS;
  if ((coming === 0 && !mayDrift && !(anchor.isTurning && gap === 0)) || arrival.waited >= LONGEST_WAIT)
    field.reports.push({ type: "settled", squad: anchor.id });
}

/** Forgets a settled squad's route. Returns what kept it from its goal, if anything did. */
export function endMarch(field: Field, anchor: Anchor): Blockage | undefined {
  const {
    fallsShort,
    ordered: { to },
  } = assertDefined(anchor.route, "a route");
  anchor.route = anchor.arrival = null;
  const members = anchor.rows.filter((row) => field.units.override[row] === MoveOverride.none);
  const missing = members.filter((row) => isMovingOrPushed(field, row));
  const isLeftBehind = missing.length > 0 && 2 * missing.length >= members.length;
  const isWalledOff = isLeftBehind && missing.some((row) => field.detours.get(row)?.isCutOff);
  if (isLeftBehind) moveSlotsToMembers(field, anchor, missing);
  // A goal inside a wall means the nearest ground. Only ground that is cut off is out of reach.
  const isOutOfReach = fallsShort && field.ground.clearance(to.x, to.y) >= anchor.radius;
  if (isOutOfReach || isWalledOff) return "noPath";
  return isLeftBehind ? "stuck" : undefined;
}

/** Brings the slots back to a main body that cannot get to them. */
function moveSlotsToMembers(field: Field, anchor: Anchor, rows: number[]): void {
  const points = rows.map((row) => positionAt(field, row));
  const middle = mean(points);
  // Where one of them stands, since their mean may be on the other side of a wall.
  const at = minBy(points, (point) => distance(point, middle));
  standAndReform(field, anchor, { at, facing: facingOf(anchor) });
}
