import type { Field } from "../field/field.ts";
import { hasGivenUp, Stalled } from "../field/movement/progress.ts";
import { MoveOverride, Touching } from "../field/units/columns.ts";
import type { AppliedModifier } from "../field/units/modifier-table.ts";
import { bodyOf, modifiersOf } from "../field/units/modifiers.ts";
import { anchorAt, positionAt, recordAt } from "../field/units/unit-table.ts";
import { formatNumber, formatPoint } from "../model/format.ts";
import type { Modifier } from "../model/modifier.ts";
import { quote } from "../model/text.ts";
import { distance } from "../model/vec.ts";

/** The modifier that decides one field of a unit's intent. */
const deciding = (field: Field, row: number, key: keyof Modifier): AppliedModifier | undefined =>
  modifiersOf(field, recordAt(field, row)).findLast(({ modifier }) => modifier[key] !== undefined);

const nameOf = (applied: AppliedModifier | undefined): string =>
  quote(applied?.modifier.id ?? applied?.id ?? "");

/** Where a member is to stand, who says so, and what is in its way. */
export function explainIntent(field: Field, row: number): string {
  const { units } = field;
  if (units.override[row] === MoveOverride.held) {
    return recordAt(field, row).steered === "here"
      ? "it stays put, since it is the captain whom its squad follows"
      : `it stays put, held by the modifier ${nameOf(deciding(field, row, "hold"))}`;
  }
  const [x, y] =
    units.override[row] === MoveOverride.none ? [units.intentX, units.intentY] : [units.goalX, units.goalY];
  const to = { x: x[row], y: y[row] };
  const goal = `${formatPoint(to)}, ${purposeOf(field, row)}`;
  if (!units.shouldMove[row]) return `it stands, being near enough to ${goal}`;
  const way = `it goes to ${goal}, ${formatNumber(distance(positionAt(field, row), to))} m away`;
  return [way, ...obstructionsOf(field, row)].join("; ");
}

function purposeOf(field: Field, row: number): string {
  const { override } = field.units;
  const { steered, mount } = recordAt(field, row);
  if (override[row] === MoveOverride.fighting) return "where it fights";
  if (steered) return "where its player steers it";
  if (mount?.sought && mount.at) return "where its mount stands";
  const sender =
    override[row] === MoveOverride.sent ? deciding(field, row, "position") : deciding(field, row, "offset");
  return sender ? `where the modifier ${nameOf(sender)} puts it` : "its place in the squad";
}

function obstructionsOf(field: Field, row: number): string[] {
  const { detouring, viaX, viaY, stalled, touching } = field.units;
  const notes: string[] = [];
  if (field.memberSearches.jobs.has(row))
    notes.push("a wall is in the way, and a path of its own is being searched for");
  else if (field.detours.get(row)?.reached === false) notes.push("it is cut off: no path leads there");
  else if (detouring[row])
    notes.push(`it heads for ${formatPoint({ x: viaX[row], y: viaY[row] })} first, to get round a wall`);

  const isWalked = anchorAt(field, row)?.walks;
  const barrier = hasGivenUp(field.units, row) && field.records[field.units.blockedBy[row] - 1];
  if (barrier) notes.push(`it waits for unit ${quote(barrier.id)} to get out of its way`);
  else if (stalled[row] >= Stalled.stuck) {
    const heed = stalled[row] >= Stalled.lost ? "no longer waits for it" : "no longer slows for it";
    notes.push(
      `it is stuck, and its squad ${heed}${isWalked ? "" : "; the host's mover has reported no progress"}`,
    );
  } else if (stalled[row] >= Stalled.heldUp) {
    if (touching[row] & Touching.mover) notes.push("it is queueing behind others");
    else
      notes.push(touching[row] ? "it is trying to get past someone who stands" : "it is making no progress");
  }
  return notes;
}

export function explainSpeed(field: Field, row: number): string {
  const { intentSpeed, speedLimit, shouldMove } = field.units;
  const anchor = anchorAt(field, row);
  const top = bodyOf(field, recordAt(field, row)).topSpeed;
  const limit = speedLimit[row];
  const speed = Math.min(intentSpeed[row], limit);
  const cap = deciding(field, row, "maxSpeed");
  const causes =
    cap?.modifier.maxSpeed === limit
      ? [cap]
      : modifiersOf(field, recordAt(field, row)).filter(({ modifier }) => modifier.speedShare !== undefined);
  const by = `the modifier${causes.length > 1 ? "s" : ""} ${causes.map(nameOf).join(" and ")}`;
  const cut = limit === top ? "" : `, ${limit < top ? "cut" : "raised"} to ${formatNumber(limit)} by ${by}`;
  const pace = anchor?.march ? anchor.speed : 0;
  const why = !shouldMove[row]
    ? "since it stands"
    : Math.abs(speed - pace) < 0.05
      ? "in step with its squad"
      : "to reach its place";
  const mover = anchor?.walks ? "" : "; the host moves it, not the built-in walker";
  return `${formatNumber(speed)} m/s, ${why}; its top speed is ${formatNumber(top)} m/s${cut}${mover}`;
}
