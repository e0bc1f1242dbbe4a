import * as z from "zod";
import { name as nameSchema } from "../../model/values.ts";
import { readSync } from "../../model/host-code.ts";
import { InputError } from "../../model/input-error.ts";
import { LIMITS } from "../../model/limits.ts";
import type { ShapeDefinition, Slot } from "../../model/shape.ts";
import { quote } from "../../model/text.ts";
import { distance, mean, type Vec } from "../../model/vec.ts";

/** What a squad needs of a shape. Lengths are in metres. */
export type LayoutRequest = {
  count: number;
  files: number | undefined;
  spacing: number;
  /** The widest member's diameter. */
  width: number;
  /** Where the members stand now, in the squad's own frame. */
  standing: readonly Vec[];
};

/** Spacings within which two slots are one place. */
const COINCIDENT = 1e-6;

/** Metres from the centre. One rank of the most members at the widest spacing reaches this far. */
const FURTHEST = 5 * LIMITS.coordinate;

const fault = (name: string, problem: string): InputError =>
  new InputError(`Shape ${quote(name)} ${problem}.`);

const names = z.array(nameSchema).optional();
const isNames = (value: unknown): boolean => names.safeParse(value).success;

function slotsOf(
  name: string,
  shape: ShapeDefinition,
  { count, files, spacing, standing }: LayoutRequest,
): Slot[] {
  if (typeof shape.slots !== "function") return checkSlots(name, shape.slots, count);
  const inSpacings = standing.map(({ x, y }) => ({ x: x / spacing, y: y / spacing }));
  return readSync(shape.slots({ count, files, standing: inSpacings }), (given) => {
    if (Array.isArray(given) && given.length > 0 && given.length !== count)
      throw fault(name, `gave ${given.length} slots when asked for ${count}: it must return exactly "count"`);
    return checkSlots(name, given, count);
  });
}

function checkSlots(name: string, given: readonly Slot[], count: number): Slot[] {
  if (!Array.isArray(given) || given.length === 0)
    throw fault(name, "gave no slots: it must give an array of at least one { x, y }");
  const slots: Slot[] = given.slice(0, count);
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (!Number.isFinite(slot?.x) || !Number.isFinite(slot.y))
      throw fault(name, `has a bad slot ${index}: its x and y must be finite numbers`);
    if (!Number.isFinite(slot.score ?? 0) || !Number.isFinite(slot.priority ?? 0))
      throw fault(name, `has a bad slot ${index}: its score and priority must be finite numbers`);
    if (!(slot.roles ?? slot.tags ?? slot.preferredRoles ?? slot.preferredTags)) continue;
    if (![slot.roles, slot.tags, slot.preferredRoles, slot.preferredTags].every(isNames))
      throw fault(name, `has a bad slot ${index}: its roles and tags must be lists of names`);
  }
  return slots;
}

/** The least distance between two slots, or `enough` if that is less. */
function leastGap(name: string, slots: readonly Slot[], enough: number): number {
  // The sweep runs at an angle, so that no rank or file is level along it.
  const along = slots.map(({ x, y }) => 0.28 * x - 0.96 * y);
  const order = along.map((_, index) => index).sort((a, b) => along[a] - along[b]);
  let least = Math.max(enough, COINCIDENT);
  for (let first = 0; first < order.length; first++) {
    const a = order[first];
    for (let next = first + 1; next < order.length && along[order[next]] - along[a] < least; next++) {
      const b = order[next];
      least = Math.min(least, distance(slots[a], slots[b]));
      if (least < COINCIDENT)
        throw fault(name, `puts slots ${Math.min(a, b)} and ${Math.max(a, b)} in one place: move them apart`);
    }
  }
  return least;
}

/** A shape's slots in metres, centred on (0, 0) and at least `width` apart. A short fixed list gives fewer. */
export function layOut(name: string, shape: ShapeDefinition, request: LayoutRequest): Slot[] {
  if (request.count === 0) return [];
  const slots = slotsOf(name, shape, request);
  const needed = request.width / request.spacing;
  const gap = leastGap(name, slots, needed);
  const scale = gap < needed ? request.width / gap : request.spacing;
  const centre = mean(slots);
  return slots.map((slot, index) => {
    // Adding zero turns -0, which JSON would not keep, into 0.
    const x = (slot.x - centre.x) * scale + 0;
    const y = (slot.y - centre.y) * scale + 0;
    if (!(Math.abs(x) <= FURTHEST && Math.abs(y) <= FURTHEST))
      throw fault(name, `has slot ${index} too far out: bring it within ${FURTHEST} m`);
    return { ...slot, x, y };
  });
}
