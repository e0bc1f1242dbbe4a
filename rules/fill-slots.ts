import type { Slot } from "../model/shape.ts";
import { clamp, type Vec } from "../model/vec.ts";
import { assignSlots } from "./assign-slots.ts";
import { emptyCosts, leastCost, slotOfEach, type Costs } from "./least-cost.ts";
import { guessPrices, setPoints } from "./point-costs.ts";

/** A member who wants a slot. `held` is the index of the slot that it holds now. */
export type Candidate = Vec & { role: string; tags: readonly string[]; held?: number };

type Score = (member: number, slot: number) => number;

/** Square metres past which sums of scores could overflow. */
const OVERFLOW_LIMIT = 1e300;

/** Whether a slot asks anything of its holder. */
export const hasTerms = (slot: Slot): boolean =>
  Boolean(
    slot.roles || slot.tags || slot.preferredRoles || slot.preferredTags || slot.priority || slot.score,
  );

/** Whether a slot's requirements let a member stand there. */
export const fits = (member: Pick<Candidate, "role" | "tags">, { roles, tags }: Slot): boolean =>
  (!roles || roles.includes(member.role)) && (!tags || tags.every((tag) => member.tags.includes(tag)));

function preferencesMet(member: Candidate, { preferredRoles, preferredTags }: Slot): number {
  let met = preferredRoles?.includes(member.role) ? 1 : 0;
  if (preferredTags) for (const tag of preferredTags) if (member.tags.includes(tag)) met++;
  return met;
}

/** Where slots ask nothing, holders stay and the rest go by distance. Null if two members claim one slot. */
function fillPlain(members: readonly Candidate[], slots: readonly Slot[]): number[] | null {
  const result = members.map(({ held = -1 }) => (held >= 0 && held < slots.length ? held : -1));
  const taken = new Set(result);
  const loose = [...members.keys()].filter((member) => result[member] < 0);
  const empty = [...slots.keys()].filter((slot) => !taken.has(slot));
  if (members.length - loose.length !== slots.length - empty.length) return null;
  const chosen = assignSlots(
    loose.map((member) => members[member]),
    empty.map((slot) => slots[slot]),
  );
  chosen.forEach((place, index) => (result[loose[index]] = place < 0 ? -1 : empty[place]));
  return result;
}

/**
 * Everything that outranks distance, as one whole number for each pair: below zero if it is allowed, and zero if
 * not. The sets of slots that can be filled together form a matroid, so the rank of a slot's priority is weight
 * enough both to fill the most slots and to fill the higher first.
 */
function rankCosts(members: readonly Candidate[], slots: readonly Slot[]): Score {
  const priorities = [...new Set(slots.map((slot) => slot.priority ?? 0))].sort((a, b) => a - b);
  const rankOf = new Map(priorities.map((priority, index) => [priority, index + 1]));
  const preference = members.length + 1;
  const preferences = slots.reduce((sum, slot) => sum + (slot.preferredTags?.length ?? 0) + 1, 1);
  const worth = slots.map((slot) => (rankOf.get(slot.priority ?? 0) ?? 0) * preferences);
  return (member, slot) =>
    fits(members[member], slots[slot])
      ? -(worth[slot] + preferencesMet(members[member], slots[slot])) * preference -
        (members[member].held === slot ? 1 : 0)
      : 0;
}

/**
 * For each member, the index of its slot or -1. No member gets a slot that it does not fit. Then, in order: the
 * most slots, the higher priorities, the most preferences met, the fewest holders moved, and the least squared
 * distance plus scores, which must be finite.
 */
export function fillSlots(members: readonly Candidate[], slots: readonly Slot[], score?: Score): number[] {
  if (members.length === 0 || slots.length === 0) return members.map(() => -1);
  if (!score && !slots.some(hasTerms)) {
    const plain = members.some(({ held }) => held !== undefined)
      ? fillPlain(members, slots)
      : assignSlots(members, slots);
    if (plain) return plain;
  }

  const byMember = members.length <= slots.length;
  const [rows, columns] = byMember ? [members, slots] : [slots, members];
  const table = new Float64Array(rows.length * columns.length);
  const costs: Costs = { ...emptyCosts(rows.length, columns.length), table };
  const rankCost = rankCosts(members, slots);
  for (let row = 0, cell = 0; row < rows.length; row++)
    for (let column = 0; column < columns.length; column++, cell++)
      table[cell] = byMember ? rankCost(row, column) : rankCost(column, row);

  // Whole numbers are solved exactly, and their prices show every pair that some best answer can use.
  const best = leastCost(costs, null).slice(0, rows.length);
  const { price, idle } = costs;
  const travel = (member: number, slot: number): number => {
    const x = members[member].x - slots[slot].x;
    const y = members[member].y - slots[slot].y;
    return (
      clamp(
        x * x + y * y + (slots[slot].score ?? 0) + (score?.(member, slot) ?? 0),
        -OVERFLOW_LIMIT,
        OVERFLOW_LIMIT,
      ) / 2
    );
  };
  for (let row = 0, cell = 0; row < rows.length; row++) {
    const least = table[cell + best[row]] + price[best[row]];
    for (let column = 0; column < columns.length; column++, cell++) {
      if (table[cell] + price[column] > least) table[cell] = Infinity;
      else if (table[cell] < 0) table[cell] = byMember ? travel(row, column) : travel(column, row);
    }
  }

  setPoints(costs, rows, columns);
  const guess = guessPrices(costs);
  for (let column = 0; column < columns.length; column++) {
    guess[column] += idle[column];
    // A column with a price is one that every best answer fills.
    idle[column] = price[column] > 0 ? Infinity : 0;
  }
  return slotOfEach(members.length, slots.length, leastCost(costs, guess)).map((slot, member) =>
    slot >= 0 && fits(members[member], slots[slot]) ? slot : -1,
  );
}
