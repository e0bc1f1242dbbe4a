import type { World } from "../actors/world.ts";
import { modifiersOf, topSpeedOf, type AppliedModifier } from "../field/units/modifiers.ts";
import { Stalled } from "../field/movement/progress.ts";
import { anchorAt, positionAt, recordAt } from "../field/units/unit-table.ts";
import { MoveOverride, Touching } from "../field/units/columns.ts";
import type { Modifier } from "../model/modifier.ts";
import { printable, quote } from "../model/text.ts";
import { distance } from "../model/vec.ts";
import { formatPoint, formatNumber } from "../model/format.ts";

/** The modifier that has the last word on one field of a unit's intent. */
const deciding = ({ field }: World, row: number, key: keyof Modifier): AppliedModifier | undefined =>
  modifiersOf(field, recordAt(field, row)).findLast(({ modifier }) => modifier[key] !== undefined);

/** Where a member is to stand, who says so, and what is in its way. */
export function explainIntent(world: World, row: number): string {
  const { field } = world;
  const { units } = field;
  if (units.errand[row] === MoveOverride.held) {
    return recordAt(field, row).steered === "here"
      ? "it stays put, since it is the captain whom its squad follows"
      : `it stays put, held by the modifier ${quote(deciding(world, row, "hold")?.id ?? "")}`;
  }
  const [x, y] =
    units.errand[row] === MoveOverride.none ? [units.intentX, units.intentY] : [units.goalX, units.goalY];
  const to = { x: x[row], y: y[row] };
  const goal = `${formatPoint(to)}, ${purposeOf(world, row)}`;
  if (!units.shouldMove[row]) return `it stands, being near enough to ${goal}`;
  const way = `it goes to ${goal}, ${formatNumber(distance(positionAt(field, row), to))} m away`;
  return [way, ...hindrancesOf(world, row)].join("; ");
}

function purposeOf(world: World, row: number): string {
  const { errand } = world.field.units;
  const { steered, mount } = recordAt(world.field, row);
  if (errand[row] === MoveOverride.fighting) return "where it fights";
  if (steered) return "where its player steers it";
  if (mount?.sought && mount.at) return "where its mount stands";
  const sender =
    errand[row] === MoveOverride.sent ? deciding(world, row, "position") : deciding(world, row, "offset");
  return sender ? `where the modifier ${quote(sender.id)} puts it` : "its place in the squad";
}

function hindrancesOf({ field }: World, row: number): string[] {
  const { detouring, viaX, viaY, stalled, touching } = field.units;
  const notes: string[] = [];
  if (field.memberSearches.jobs.has(row))
    notes.push("a wall is in the way, and a path of its own is being searched for");
  else if (field.ways.get(row)?.reached === false) notes.push("it is cut off: no path leads there");
  else if (detouring[row])
    notes.push(`it heads for ${formatPoint({ x: viaX[row], y: viaY[row] })} first, to get round a wall`);

  const isWalked = anchorAt(field, row)?.walks;
  if (stalled[row] >= Stalled.stuck) {
    const heed = stalled[row] >= Stalled.lost ? "no longer waits for it" : "no longer slows for it";
    notes.push(
      `it is stuck, and its squad ${heed}${isWalked ? "" : "; the host's mover has reported no headway"}`,
    );
  } else if (stalled[row] >= Stalled.slim) {
    if (touching[row] & Touching.mover) notes.push("it is queueing behind others");
    else notes.push(touching[row] ? "it is squeezing past someone who stands" : "it is making no headway");
  }
  return notes;
}

export function explainSpeed(world: World, row: number): string {
  const { field } = world;
  const { intentSpeed, speedLimit, shouldMove } = field.units;
  const anchor = anchorAt(field, row);
  const top = topSpeedOf(field, recordAt(field, row));
  const limit = speedLimit[row];
  const speed = Math.min(intentSpeed[row], limit);
  const limiter = deciding(
    world,
    row,
    deciding(world, row, "maxSpeed")?.modifier.maxSpeed === limit ? "maxSpeed" : "speedShare",
  );
  const cut =
    limit < top && limiter ? `, cut to ${formatNumber(limit)} by the modifier ${quote(limiter.id)}` : "";
  const pace = anchor?.march?.stage === "marching" ? anchor.speed : 0;
  const why = !shouldMove[row]
    ? "since it stands"
    : Math.abs(speed - pace) < 0.05
      ? "in step with its squad"
      : "to reach its place";
  const mover = anchor?.walks ? "" : "; the host moves it, not the built-in walker";
  return `${formatNumber(speed)} m/s, ${why}; its top speed is ${formatNumber(top)} m/s${cut}${mover}`;
}

/** A line for each modifier, in the order in which they apply. */
export const explainModifiers = ({ field }: World, row: number): string[] =>
  modifiersOf(field, recordAt(field, row)).map(({ id, on, modifier, until }) => {
    const changes = Object.entries(modifier)
      .filter(([key, value]) => value !== undefined && key !== "id" && key !== "ticks")
      .map(([key, value]) => `${key} ${printable(JSON.stringify(value))}`)
      .sort();
    const ends = until === null ? "" : `, until tick ${until}`;
    return `Modifier: ${quote(id)} on the ${on} sets ${changes.join(", ") || "nothing"}${ends}.`;
  });
