import type { Slot } from "../model/shape.ts";
import { assignSlots } from "./assign-slots.ts";
import { fillSlots, fits, hasTerms, type Candidate } from "./fill-slots.ts";
import { frontToRear, stepUp } from "./reconcile.ts";

/** A squad's slots, as they are to be given out. */
export type SlotChoices = {
  /** As the shape laid them out, with their terms. */
  slots: readonly Slot[];
  /** The same where they lie now. */
  lying: readonly Slot[];
  spacing: number;
  score?: (member: number, slot: number) => number;
};

/** Whether it matters who stands where, beyond how far each has to go. */
export const hasSlotPreferences = ({ slots, score }: SlotChoices): boolean =>
  score !== undefined || slots.some(hasTerms);

/** Each member's slot, or -1, at least cost. Where slots are to spare, the gaps are at the rear. */
export function assignAfresh(members: readonly Candidate[], choices: SlotChoices): number[] {
  if (hasSlotPreferences(choices) || members.length >= choices.slots.length)
    return fillSlots(members, choices.lying, choices.score);
  return fillGaps(
    members,
    choices,
    members.map(() => -1),
  );
}

/** The same, disturbing as few as it can: losses are filled from behind, and newcomers go to the rear. Only the first `oldSlots` can have been lost. */
export function assignGaps(
  members: readonly Candidate[],
  held: readonly number[],
  choices: SlotChoices,
  oldSlots: number,
): number[] {
  const { slots } = choices;
  const holding = [...held];
  stepUp(slots.slice(0, oldSlots), holding, choices.spacing, (member, gap) => {
    const from = slots[holding[member]];
    const belongs =
      (from.priority ?? 0) > (slots[gap].priority ?? 0) ||
      from.preferredRoles?.includes(members[member].role);
    return !belongs && fits(members[member], slots[gap]);
  });
  if (!hasSlotPreferences(choices)) return fillGaps(members, choices, holding);
  return fillSlots(
    members.map((member, index) => ({ ...member, held: holding[index] })),
    choices.lying,
    choices.score,
  );
}

function fillGaps(members: readonly Candidate[], { slots, lying }: SlotChoices, holding: number[]): number[] {
  const newcomers = holding.flatMap((slot, member) => (slot < 0 ? [member] : []));
  if (newcomers.length === 0) return holding;
  const taken = new Set(holding);
  const gaps = frontToRear(slots)
    .filter((slot) => !taken.has(slot))
    .slice(0, newcomers.length);
  const chosen = assignSlots(
    newcomers.map((member) => members[member]),
    gaps.map((slot) => lying[slot]),
  );
  newcomers.forEach((member, index) => (holding[member] = gaps[chosen[index]] ?? -1));
  return holding;
}
