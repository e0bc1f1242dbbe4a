import type { Definition, SlotRule } from "../model/definition.ts";
import { ROLES } from "../model/member.ts";
import type { Slot } from "../model/shape.ts";
import { length, type Vec } from "../model/vec.ts";
import { leaderRoleOf } from "./roles.ts";

/** Gives slots the terms of a definition's rules, by where each lies in the shape. A sergeant may stand as the leader. */
export function applySlotRules(
  slots: readonly Slot[],
  definition: Definition | undefined,
  spacing: number,
): Slot[] {
  const ruled = [...slots];
  for (const { where, ...terms } of definition?.slots ?? []) {
    for (const field of ["roles", "preferredRoles"] as const)
      if (terms[field]?.includes(leaderRoleOf(definition))) terms[field] = [...terms[field], ROLES.sergeant];
    for (const slot of slotsAt(where, slots, spacing / 2)) ruled[slot] = { ...ruled[slot], ...terms };
  }
  return ruled;
}

function slotsAt(where: SlotRule["where"], slots: readonly Vec[], tolerance: number): number[] {
  const all = slots.map((_, slot) => slot);
  const furthest = (measure: (slot: Vec) => number): number[] => {
    const most = Math.max(...slots.map(measure));
    return all.filter((slot) => measure(slots[slot]) > most - tolerance);
  };
  const middlemost = (among: number[]): number[] =>
    among
      .toSorted((a, b) => length(slots[a].x, slots[a].y) - length(slots[b].x, slots[b].y) || a - b)
      .slice(0, 1);
  const places = {
    all: () => all,
    front: () => furthest(({ y }) => y),
    rear: () => furthest(({ y }) => -y),
    flanks: () => [...new Set([...furthest(({ x }) => x), ...furthest(({ x }) => -x)])],
    centre: () => middlemost(all),
    frontCentre: () => middlemost(furthest(({ y }) => y)),
    rearCentre: () => middlemost(furthest(({ y }) => -y)),
  };
  return places[where]();
}
