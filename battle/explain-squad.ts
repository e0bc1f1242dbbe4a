import type { Field, Squads, SubFormations } from "../actors/index.ts";
import { stoppingSpeed, type Anchor, type March } from "../field/movement/anchor.ts";
import { slotsOf } from "../field/movement/slots.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { formatNumber, formatOrder, formatPoint } from "../model/format.ts";
import type { Slot } from "../model/shape.ts";
import { quote } from "../model/text.ts";
import { distance } from "../model/vec.ts";
import { offsetAt } from "../rules/offsets.ts";
import { applySlotRules } from "../rules/slot-rules.ts";

type Deps = { field: Field; squads: Squads; subFormations: SubFormations };

/** The share of its pace below which a squad is said to have slowed. */
const SLOWED = 0.98;

/** Which slot a member holds, and why that one. */
export function explainSlot(deps: Deps, squad: string, row: number): string {
  const anchor = anchorOf(deps.field, squad);
  const place = deps.field.units.place[row];
  const shape = quote(deps.subFormations.of(squad).context.shape);
  const isDue = deps.squads.of(squad).matches({ serving: { slots: "assigningSlots" } });
  if (place < 0) return isDue ? "none until slots are assigned, in the next tick" : "none";
  if (place >= anchor.slotCount)
    return `none, since no slot of ${shape} that its role and tags fit is left; it trails the squad`;
  const definition = deps.squads.definitionOf(squad);
  const slot = applySlotRules(slotsOf(anchor), definition?.slots ?? [], anchor.spacing)[place];
  const across = `${formatNumber(Math.abs(slot.x))} m ${slot.x < 0 ? "left" : "right"}`;
  const ahead = `${formatNumber(Math.abs(slot.y))} m ${slot.y < 0 ? "back" : "forward"}`;
  const cost = definition?.score || slot.score ? "walking and scores" : "walking";
  const isShifted = anchor.narrowedTo === 0 && distance(slot, offsetAt(anchor.offsets, place)) > 0.1;
  return [
    `number ${place} of ${shape}, ${across} and ${ahead} of the centre`,
    ...termsOf(slot),
    `it was given out for the least ${cost} over the whole squad`,
    ...(isShifted ? ["it has been shifted to free ground"] : []),
    ...(isDue ? ["slots are assigned again in the next tick"] : []),
  ].join("; ");
}

function termsOf({ roles, tags, preferredRoles, preferredTags, priority }: Slot): string[] {
  const term = (words: string, names: readonly string[] | undefined, joiner: string): string[] =>
    names?.length ? [`it ${words} ${names.map(quote).join(joiner)}`] : [];
  return [
    ...term("needs the role", roles, " or "),
    ...term("needs the tag", tags, " and "),
    ...term("prefers the role", preferredRoles, " or "),
    ...term("prefers the tag", preferredTags, " and "),
    ...(priority ? [`it has priority ${priority}`] : []),
  ];
}

/** What a squad has been told to do, and how that is going. */
export function explainMarch(deps: Deps, squad: string): string {
  const anchor = anchorOf(deps.field, squad);
  const { current, queue } = deps.squads.of(squad).context.orders;
  if (!current) return `it has no movement order, and holds at ${formatPoint(anchor)}`;
  const queued = queue.length > 0 ? `, with ${queue.length} more queued` : "";
  const inPlace =
    current.order.type === "follow"
      ? "it stands until its captain moves off"
      : "it has reached its enemy, and stands until they move";
  const progress = anchor.march ? progressOf(deps, anchor, anchor.march) : [inPlace];
  return [`its order is ${formatOrder(current)}${queued}`, ...progress].join("; ");
}

function progressOf({ field }: Deps, anchor: Anchor, march: March): string[] {
  if (march.stage === "searching" || march.stage === "searchingBeside")
    return ["it stands while its path is searched for"];
  const notes: string[] = [];
  if (march.stage === "settling") {
    const coming = anchor.rows.filter((row) => field.units.shouldMove[row]).length;
    notes.push(`its slots are at the goal, and it waits for ${coming} of its members to reach theirs`);
  } else {
    const pace = `its pace of ${formatNumber(march.pace)} m/s`;
    const left = Math.max(0, march.end - march.along);
    const isBraking = left < 0.2 || (!anchor.walks && stoppingSpeed(left) < march.pace);
    if (isBraking) notes.push("it is coming to a halt at the goal");
    else if (anchor.speed >= SLOWED * march.pace)
      notes.push(`it marches at ${pace}, ${paceSetter(anchor, march, field)}`);
    else if (anchor.speed < 0.05)
      notes.push("it has halted for its members, most of whom lag behind their slots");
    else notes.push(`it has slowed for stragglers, to ${formatNumber(anchor.speed)} m/s from ${pace}`);
  }
  if (anchor.narrowedTo > 0) notes.push(`it has narrowed to ${anchor.narrowedTo} abreast for a narrows`);
  if (march.fallsShort) notes.push(`no path leads all the way, so it goes to ${formatPoint(march.to)}`);
  else if (distance(march.wanted, march.to) > 1)
    notes.push(`allies hold the goal, so it goes beside them, to ${formatPoint(march.to)}`);
  return notes;
}

function paceSetter(anchor: Anchor, march: March, { units }: Field): string {
  if (march.pace === march.ordered.speed) return "as ordered";
  const slowest = anchor.rows.reduce((least, row) => Math.min(least, units.speedLimit[row]), Infinity);
  const limit = march.ordered.gait === "run" ? "a run" : "what its shape allows";
  return `${limit} for a slowest member of ${formatNumber(slowest)} m/s`;
}
