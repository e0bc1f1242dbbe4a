import type { ShapeDefinition, Slot } from "../../model/shape.ts";
import { dot, toOffset, type Pose, type Vec } from "../../model/vec.ts";
import { hasTerms } from "../../rules/fill-slots.ts";
import { narrow } from "../../rules/narrow.ts";
import { extentOf, offsetAt, pack, unpack } from "../../rules/offsets.ts";
import { rearPlaces } from "../../rules/reconcile.ts";
import type { Field } from "../field.ts";
import { clearDetour, positionAt } from "../units/unit-table.ts";
import { centreOf, facingOf, poseOf, setOffsets, type Anchor } from "./anchor.ts";
import { footprintAt } from "./claims.ts";
import { project } from "./projection.ts";
import { wake } from "./sleep.ts";

/** The cosine of the sharpest turn that members make without changing slots. */
const GENTLE_TURN = 0.97;

const DEFAULT_PACE = 0.9;

/** Metres between neighbours in a squad that is squeezed as far as it goes. */
export const tightGap = (anchor: Anchor): number => 2 * anchor.radius + 0.12;

/** The anchor's slots as laid out, with what each asks of its holder. */
export function slotsOf({ layout, slotCount, terms }: Anchor): Slot[] {
  const slots: Slot[] = [];
  for (let slot = 0; slot < slotCount; slot++) {
    slots.push(terms?.[slot] ? { ...terms[slot], ...offsetAt(layout, slot) } : offsetAt(layout, slot));
  }
  return slots;
}

/** A copy that leaves out any fields of the host's own, which a snapshot may not be able to hold. */
const termsOf = ({ x, y, roles, tags, preferredRoles, preferredTags, priority, score }: Slot): Slot =>
  Object.fromEntries(
    Object.entries(
      structuredClone({ x, y, roles, tags, preferredRoles, preferredTags, priority, score }),
    ).filter(([, value]) => value !== undefined),
  ) as Slot;

/** Gives an anchor a new shape, and lays it on the ground. */
function setSlots(field: Field, anchor: Anchor, slots: readonly Slot[]): void {
  anchor.layout = pack(slots);
  anchor.slotCount = slots.length;
  anchor.terms = slots.some(hasTerms) ? slots.map(termsOf) : null;
  // Slots are assigned again before anyone takes a step; until then each place need only exist.
  const { place } = field.units;
  for (const row of anchor.rows) place[row] = Math.min(place[row], slots.length - 1);
  if (!anchor.march) return standAt(field, anchor, poseOf(anchor));
  setOffsets(anchor, anchor.layout);
  const { claim, route } = anchor;
  if (claim && route) field.claims.set(anchor, footprintAt(anchor, { at: route.to, facing: claim.facing }));
  sendToSlots(field, anchor);
}

/** A shape that has been laid out for `count` members, the widest of `radius`. */
export type Layout = {
  slots: Slot[];
  count: number;
  spacing: number;
  radius: number;
  shape: ShapeDefinition;
};

export function setLayout(
  field: Field,
  anchor: Anchor,
  { slots, count, spacing, radius, shape }: Layout,
): void {
  anchor.laidOutFor = count;
  anchor.spacing = spacing;
  anchor.radius = radius;
  anchor.paceShare = shape.pace ?? DEFAULT_PACE;
  anchor.facesOut = shape.facesOut ?? false;
  setSlots(field, anchor, slots);
}

/** Makes slots of the places where some members stand. Returns whether each keeps the number of its slot. */
export function setSlotsOnMembers(field: Field, anchor: Anchor, members: readonly number[]): boolean {
  const { place } = field.units;
  const rows = members.toSorted((a, b) => place[a] - place[b]);
  const keepTheirSlots = rows.every((row, slot) => place[row] === slot);
  rows.forEach((row, slot) => (place[row] = slot));
  setSlots(
    field,
    anchor,
    rows.map((row) => toOffset(poseOf(anchor), positionAt(field, row))),
  );
  anchor.laidOutFor = 0;
  return keepTheirSlots;
}

/** Adds slots behind the others, until there are `count`. */
export function growSlots(field: Field, anchor: Anchor, count: number, narrowedTo: number): void {
  setRearPlaces(
    field,
    anchor,
    narrowedTo,
    rearPlaces(slotsOf(anchor), count - anchor.slotCount, anchor.spacing),
  );
  anchor.slotCount = count;
}

/** Gives members who have no slot places behind the squad. */
export function setTrailing(field: Field, anchor: Anchor, rows: readonly number[], narrowedTo: number): void {
  const behind = rows.length === 0 ? [] : rearPlaces(slotsOf(anchor), rows.length, anchor.spacing);
  setRearPlaces(
    field,
    anchor,
    narrowedTo,
    behind.map(({ x, y }) => ({ x, y: y - anchor.spacing / 2 })),
  );
  rows.forEach((row, index) => (field.units.place[row] = anchor.slotCount + index));
}

/** Replaces whatever lies past the slots, which do not move. */
function setRearPlaces(field: Field, anchor: Anchor, narrowedTo: number, places: readonly Vec[]): void {
  const kept = anchor.slotCount;
  if (places.length === 0 && 2 * kept === anchor.layout.length) return;
  const settled = anchor.offsets.subarray(0, 2 * kept);
  anchor.layout = pack([...unpack(anchor.layout.subarray(0, 2 * kept)), ...places]);
  if (narrowedTo > 0) closeFiles(anchor, narrowedTo);
  else if (anchor.march) setOffsets(anchor, anchor.layout);
  else setOffsets(anchor, project(field.ground, poseOf(anchor), anchor, settled).offsets);
}

/** Moves an anchor and nothing else, as for one that has no slots on the ground yet. */
export function setPose(field: Field, anchor: Anchor, { at, facing }: Pose): void {
  if (at.x !== anchor.x || at.y !== anchor.y) field.squadsBySide = null;
  anchor.x = at.x;
  anchor.y = at.y;
  anchor.facingX = facing.x;
  anchor.facingY = facing.y;
}

/** Puts an anchor at rest, with its slots on the ground round it. */
export function standAt(field: Field, anchor: Anchor, { at, facing }: Pose): void {
  setPose(field, anchor, {
    at: field.ground.nearestSpot(at, anchor.radius) ?? centreOf(anchor),
    facing: facingOf(anchor),
  });
  turnTo(field, anchor, facing);
  setOffsets(anchor, project(field.ground, poseOf(anchor), anchor).offsets);
  anchor.standsAside &&= false;
  const isLeaving = anchor.route !== null && anchor.arrival === null;
  if (!isLeaving) field.claims.set(anchor, footprintAt(anchor, poseOf(anchor)));
  sendToSlots(field, anchor);
}

export const isSharpTurn = (anchor: Anchor, facing: Vec): boolean =>
  dot(facing, facingOf(anchor)) < GENTLE_TURN;

/** Turns the slots about their centre. After a sharp turn the squad is told, so that nobody walks through it. */
export function turnTo(field: Field, anchor: Anchor, facing: Vec): void {
  if (isSharpTurn(anchor, facing)) field.reports.push({ type: "turned", squad: anchor.id });
  anchor.facingX = facing.x;
  anchor.facingY = facing.y;
}

/** Sends every member to its slot exactly, however near it stands. */
export function sendToSlots(field: Field, anchor: Anchor): void {
  for (const row of anchor.rows) {
    field.units.shouldMove[row] = 1;
    field.units.blockedBy[row] = 0;
    if (field.units.detouring[row]) clearDetour(field, row);
  }
  wake(field, anchor);
}

/** Narrows a squad on the march. Its front stays where it is, and the others fall in behind as their slots come by. */
export function closeFiles(anchor: Anchor, files: number): void {
  const gap = Math.min(anchor.spacing, tightGap(anchor) + 0.15);
  const column = narrow(unpack(anchor.layout), files, gap);
  const ahead = extentOf(anchor.layout).front - extentOf(pack(column)).front;
  setOffsets(anchor, pack(column.map(({ x, y }) => ({ x, y: y + ahead }))));
}

/** Returns a narrowed squad to its shape. Its front stays where it is, and the rear comes up. */
export function openFiles(anchor: Anchor): void {
  if (anchor.march) setOffsets(anchor, anchor.layout);
}
