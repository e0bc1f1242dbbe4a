import { SIDES } from "../../model/captain.ts";
import { captainColour, NEUTRAL, sideColour } from "../battlefield/index.ts";
import type { InspectorPage } from "./page.ts";

/** Places in order of first sight, so that nobody's colour changes when another falls or the playhead moves. */
const sides = new Map<string, { place: number; captains: Map<string, number> }>();

function paletteSlotOf(side: string): { place: number; captains: Map<string, number> } {
  // Captain mode's sides have the same colours in every battle.
  const names = sides.size === 0 && SIDES.some((each) => each === side) ? SIDES : [side];
  for (const name of names) if (!sides.has(name)) sides.set(name, { place: sides.size, captains: new Map() });
  return sides.get(side) as ReturnType<typeof paletteSlotOf>;
}

export const colourOfSide = (side: string | null): number =>
  side === null ? NEUTRAL : sideColour(paletteSlotOf(side).place);

/** The palette colour of what a peer owns, or of what nobody does. */
export function colourOf({ choices }: InspectorPage, side: string, owner: string | null): number {
  if (owner === null || choices.colourBy === "side") return colourOfSide(side);
  const { place, captains } = paletteSlotOf(side);
  if (!captains.has(owner)) captains.set(owner, captains.size);
  return captainColour(place, captains.get(owner) as number);
}
