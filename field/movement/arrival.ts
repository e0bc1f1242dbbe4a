import { distance, length, mean } from "../../model/vec.ts";
import type { Field } from "../field.ts";
import { MoveOverride } from "../units/columns.ts";
import { positionAt } from "../units/unit-table.ts";
import { facingOf, type Anchor, type March } from "./anchor.ts";
import { standAndReform } from "./march.ts";
import { isHeld, isLost, PATIENCE } from "./progress.ts";

/** Seconds for which a host's movers must stay on their slots, since they may only be passing through at speed. */
const COMES_TO_REST = 0.5;

/** Whether a member is yet to stand still on its slot. One that stands and is touched is being shoved. */
const isMovingOrPushed = ({ units }: Field, row: number): boolean =>
  units.shouldMove[row] !== 0 || units.touching[row] !== 0;

/** Ends a settling squad's move once its members stand on their slots, or once those who do not never will. */
export function checkArrival(field: Field, anchor: Anchor, march: March): void {
  const { x, y, intentX, intentY, errand } = field.units;
  if (isHeld(field, anchor)) return;
  let coming = 0;
  let gap = 0;
  for (const row of anchor.rows) {
    if (errand[row] === MoveOverride.fighting) return;
    if (errand[row] !== MoveOverride.none || !isMovingOrPushed(field, row)) continue;
    if (!isLost(field, row)) coming++;
    gap += length(intentX[row] - x[row], intentY[row] - y[row]);
  }
  const seconds = 1 / field.settings.tickRate;
  march.waited += seconds;
  if (gap < march.leastGap - 0.1) [march.leastGap, march.waited] = [gap, 0];
  march.stood = coming > 0 ? 0 : march.stood + seconds;
  const mayDrift = !anchor.walks && march.stood < COMES_TO_REST;
  if ((coming === 0 && !mayDrift) || march.waited >= PATIENCE) endMarch(field, anchor, march);
}

function endMarch(field: Field, anchor: Anchor, { fallsShort, ordered: { to } }: March): void {
  const squad = anchor.id;
  anchor.march = null;
  const members = anchor.rows.filter((row) => field.units.errand[row] === MoveOverride.none);
  const missing = members.filter((row) => isMovingOrPushed(field, row));
  const isLeftBehind = missing.length > 0 && 2 * missing.length >= members.length;
  const isWalledOff = isLeftBehind && missing.some((row) => field.ways.get(row)?.isCutOff);
  if (isLeftBehind) moveSlotsToMembers(field, anchor, missing);
  // A goal inside a wall means the nearest ground. Only ground that is cut off is out of reach.
  const isOutOfReach = fallsShort && field.ground.clearance(to.x, to.y) >= anchor.radius;
  if (!isOutOfReach && !isLeftBehind) field.reports.push({ type: "arrived", squad });
  else
    field.reports.push({ type: "blocked", squad, reason: isOutOfReach || isWalledOff ? "noPath" : "stuck" });
}

/** Brings the slots back to a main body that cannot get to them. */
function moveSlotsToMembers(field: Field, anchor: Anchor, rows: number[]): void {
  const points = rows.map((row) => positionAt(field, row));
  const middle = mean(points);
  // Where one of them stands, since their mean may be on the other side of a wall.
  const at = points.reduce((best, point) =>
    distance(point, middle) < distance(best, middle) ? point : best,
  );
  standAndReform(field, anchor, { at, facing: facingOf(anchor) });
}
