import type { BattleClient } from "../../hosts/client/index.ts";
import type { Relation } from "../../model/relation.ts";
import { captainColour, cssColour, NEUTRAL, sideColour } from "../battlefield/index.ts";
import { selfOf } from "./page.ts";

/** The colour of the player's own troops, which no side has. */
export const OWN_COLOUR = sideColour(2);

// Of the captains' colours, the most vivid come first. The greens and the greyish ones are left out.
const COOL = [12, 8, 4, 2, 18, 14, 17, 13].map((step) => captainColour(0, step));
const WARM = [0, 4, 12, 8, 16, 10, 14, 2, 6, 5, 9, 17].map((step) => captainColour(1, step));
/** For a viewer to whom no side is friend or foe. */
const PLAIN = [0, 1, 3, 4, 5].map(sideColour).concat(WARM.slice(5), COOL.slice(3));

/** For sides that are named after a colour. The green is not that of the player's own troops. */
const NAMED = new Map([
  ["red", captainColour(1, 0)],
  ["blue", sideColour(0)],
  ["green", captainColour(0, 16)],
  ["orange", captainColour(1, 16)],
  ["purple", sideColour(3)],
  ["yellow", sideColour(4)],
]);

const namedColour = (side: string | null): number | undefined => NAMED.get(side?.toLowerCase() ?? "");

/** Sides that cannot be joined, in the order in which they were first seen, so that each keeps its colour. */
const met = new WeakMap<BattleClient, Set<string>>();

/** Every side that the player knows of. */
export function sidesOf(client: BattleClient): string[] {
  const sides = met.get(client) ?? new Set(client.sides);
  for (const { side } of client.mirror.squads.values()) sides.add(side);
  met.set(client, sides);
  return [...sides];
}

/** How a side stands to the player's. Undefined for a spectator. */
export function relationTo(client: BattleClient, side: string): Relation | undefined {
  const self = selfOf(client);
  return self && client.mirror.relation(self.side, side);
}

/** Gives each side's colour as things stand: cool for friends, warm for enemies and grey for neutrals, unless its name is a colour. */
export function sideColours(client: BattleClient): (side: string | null) => number {
  // Captain mode's attacker and defender have the same colours for everyone.
  const own = client.mirror.status?.mode === "captain" ? undefined : selfOf(client)?.side;
  const sides = sidesOf(client).filter((side) => side !== own);
  const taken = sidesOf(client).map(namedColour);
  const pick = (palette: number[], index: number): number => {
    const colour = palette[index % palette.length];
    return taken.includes(colour) ? pick(palette, index + 1) : colour;
  };
  const colourOf = (side: string, index: number): number => {
    if (own === undefined) return pick(PLAIN, index);
    const relation = client.mirror.relation(own, side);
    if (relation === "neutral") return NEUTRAL;
    return pick(relation === "ally" ? COOL : WARM, index);
  };
  const colours = new Map<string | null | undefined, number>(
    sides.map((side, index) => [side, colourOf(side, index)]),
  );
  colours.set(own, pick([sideColour(0), sideColour(5)], 0));
  return (side) => namedColour(side) ?? colours.get(side) ?? NEUTRAL;
}

export const cssOfSide = (client: BattleClient, side: string | null): string =>
  cssColour(sideColours(client)(side));
