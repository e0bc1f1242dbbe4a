import type { Needs } from "../actors/world.ts";
import type { Field } from "../field/field.ts";
import { stoppingSpeed, type Anchor, type March } from "../field/movement/anchor.ts";
import { endsBesideGoal } from "../field/movement/route.ts";
import { slotsOf } from "../field/movement/slots.ts";
import { metresToGo } from "../field/movement/trail.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { assertDefined } from "../model/assert.ts";
import { handed } from "../model/axes.ts";
import { formatAction, formatNumber, formatOrder, formatPoint } from "../model/format.ts";
import type { Slot } from "../model/shape.ts";
import { quote } from "../model/text.ts";
import { distance } from "../model/vec.ts";
import type { Control } from "../rules/control.ts";
import { offsetAt } from "../rules/offsets.ts";
import { mayFire } from "../rules/order-book.ts";
import { applySlotRules } from "../rules/slot-rules.ts";

type Deps = Needs<"field" | "squads" | "subFormations" | "movement">;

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
  const slot = applySlotRules(slotsOf(anchor), definition, anchor.spacing)[place];
  const across = `${formatNumber(Math.abs(slot.x))} m ${handed(deps.field.settings.axes, slot).x < 0 ? "left" : "right"}`;
  const ahead = `${formatNumber(Math.abs(slot.y))} m ${slot.y < 0 ? "back" : "forward"}`;
  const cost = definition?.score || slot.score ? "walking and scores" : "walking";
  const isShifted =
    deps.subFormations.of(squad).context.narrowedTo === 0 &&
    distance(slot, offsetAt(anchor.offsets, place)) > 0.1;
  return [
    `number ${place} of ${shape}, ${across} and ${ahead} of the centre`,
    ...termsOf(slot),
    `it was given out for the least ${cost} over the whole squad`,
    ...(isShifted
      ? [
          anchor.standsAside
            ? "it has been shifted, to let allies through a narrows"
            : "it has been shifted to free ground",
        ]
      : []),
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

/** The most bystanders that are named. Those in the way come first. */
const MOST_NAMED = 3;

const COMMAND: Record<Control, string | undefined> = {
  taken: "a behaviour has taken control, so it obeys nobody else",
  ordered: undefined,
  stopped: "it was told to stop, so no behaviour, task or AI moves it",
  onTask: "a task leads it",
  delegated: "the team AI leads it",
  behaviour: "its behaviour leads it",
  free: undefined,
};

const ENDINGS = {
  done: "was done",
  replaced: "was replaced",
  dropped: "was dropped",
  noPath: "was blocked: no path leads there, so the squad went as near as it could",
  stuck: "was blocked: most of the members could not get on",
};

/** What a squad has been told to do, how that is going, and who commands it. The charts say all three. */
export function explainMarch(deps: Deps, squad: string): string {
  const anchor = anchorOf(deps.field, squad);
  const { current, hostOrder, queue } = deps.squads.of(squad).context.orders;
  const queued = queue.length > 0 ? `, with ${queue.length} more queued` : "";
  const inForce = hostOrder ?? current;
  const order = inForce && `its order is ${formatOrder(inForce)}${queued}`;
  const part = hostOrder && current && `for that, it must now ${formatAction(current)}`;
  const notes = current
    ? [part, stageOf(deps, anchor), ...routeNotes(deps, anchor)]
    : [`it ${hostOrder ? "" : "has no movement order, and "}holds at ${formatPoint(anchor)}`];
  const fire = !mayFire(deps.squads.of(squad).context.orders) && "it holds its fire";
  return [order, ...notes, fire, COMMAND[deps.squads.controlOf(squad)]].filter(Boolean).join("; ");
}

/** Why a squad with no movement stands where it does. */
export function explainLastMove({ squads, movement }: Deps, squad: string): string[] {
  const last = movement.lastMoves.get(squad);
  const { current, hostOrder } = squads.of(squad).context.orders;
  if (!last || current || hostOrder) return [];
  const by = last.by === undefined ? "" : `, since squad ${quote(last.by)} stood in the way`;
  const isGone = last.issued.order.type === "follow" && last.ending === "done";
  const ending = isGone ? "ended, since that unit is gone" : ENDINGS[last.ending];
  return [`Last order: at tick ${last.tick}, ${formatOrder(last.issued)}, ${ending}${by}.`];
}

function stageOf({ field, squads, subFormations }: Deps, anchor: Anchor): string {
  const { following, route } = anchor;
  if (following && route?.ordered.gait === "giveWay")
    return `it backs out to open ground, to let ${quote(following.unit)} by`;
  if (following && anchor.march?.corridor && anchor.march.waited === 0) {
    const metres = formatNumber(
      metresToGo(anchor.march, anchor.march.corridor, following.at) - anchor.extent.front,
    );
    return `its front rank is ${metres} m behind ${quote(following.unit)}, and goes at ${formatNumber(anchor.speed)} m/s`;
  }
  switch (subFormations.marchOf(anchor.id)) {
    case "halted":
      return squads.of(anchor.id).hasTag("followsCaptain")
        ? "it stands until its captain moves off"
        : "it has reached its enemy, and stands until they move";
    case "planning":
      return "it stands while its path is searched for";
    case "held":
      return "it is held at the deployment line until the fight begins";
    case "marching":
      return paceOf(field, anchor, assertDefined(anchor.march, "a march"));
    case "waitingItsTurn":
      return `it is waiting its turn at a narrows, behind squad ${quote(anchor.march?.waitsFor ?? "")}`;
    case "settling": {
      const coming = anchor.rows.filter((row) => field.units.shouldMove[row]).length;
      return `its slots are at the goal, and it waits for ${coming} of its members to reach theirs`;
    }
  }
}

function paceOf(field: Field, anchor: Anchor, march: March): string {
  const pace = `its pace of ${formatNumber(march.pace)} m/s`;
  const left = Math.max(0, march.end - march.along);
  if (left < 0.2 || (!anchor.walks && stoppingSpeed(left) < march.pace))
    return "it is coming to a halt at the goal";
  if (anchor.speed >= SLOWED * march.pace)
    return `it marches at ${pace}, ${paceSetter(anchor, march, field)}`;
  if (anchor.speed < 0.05) return "it has halted for its members, most of whom lag behind their slots";
  return `it has slowed for stragglers, to ${formatNumber(anchor.speed)} m/s from ${pace}`;
}

function routeNotes({ subFormations }: Deps, { id, route }: Anchor): string[] {
  const { narrowedTo } = subFormations.of(id).context;
  const notes = narrowedTo > 0 ? [`it has narrowed to ${narrowedTo} abreast to pass a gap`] : [];
  for (const { squad, isWall } of route?.bystanders.slice(0, MOST_NAMED) ?? [])
    notes.push(
      isWall ? `it keeps clear of squad ${quote(squad)}` : `it cannot keep clear of squad ${quote(squad)}`,
    );
  if (route?.fallsShort) notes.push(`no path leads all the way, so it goes to ${formatPoint(route.to)}`);
  else if (route && endsBesideGoal(route))
    notes.push(`allies hold the goal, so it goes beside them, to ${formatPoint(route.to)}`);
  return notes;
}

function paceSetter(anchor: Anchor, march: March, { units }: Field): string {
  const { ordered } = assertDefined(anchor.route, "a route");
  if (march.pace === ordered.speed) return "as ordered";
  const slowest = anchor.rows.reduce((least, row) => Math.min(least, units.speedLimit[row]), Infinity);
  const limit = ordered.gait === "run" ? "a run" : "what its shape allows";
  return `${limit} for a slowest member of ${formatNumber(slowest)} m/s`;
}
