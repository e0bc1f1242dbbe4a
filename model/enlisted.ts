import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { TROOP_CLASSES, troopName } from "./troops.ts";
import { fields, headcount, list, name, oneOf, point, tickCount } from "./values.ts";
import type { Vec } from "./vec.ts";
import type { UnitView } from "./views.ts";

export const tier = z.int().min(1).max(9);
const metres = z.number().min(0).max(1000);

const wave = fields({
  side: name.describe("The army that it joins."),
  after: tickCount.describe("Ticks after `start()`."),
  size: headcount.describe("Soldiers, who come as one squad."),
  troop: troopName.default("infantry").describe("Their troop, and so their formation."),
});

export const enlistedSettings = fields({
  kind: oneOf(["field", "siege", "naval"]).default("field").describe("Decides where a player is placed."),
  formationByGear: z.boolean().default(false).describe("Gear decides the player's formation."),
  waves: list(wave, 1000)
    .default([])
    .describe("Reinforcements, who appear at the map's edge and march up behind their army."),
  classTier: tier.default(2).describe("The tier from which a player's class is told from their gear."),
  commandTier: tier.default(7).describe("The tier from which a player commands their party."),
  retinueCaps: list(z.int().min(0).max(LIMITS.members), 9, 1)
    .default([20, 30, 40])
    .describe("The largest retinue at each tier from `commandTier`. The last holds for any tier above."),
  behindFront: metres.default(5).describe("Metres behind the front line of the spot in a field battle."),
  playerSlack: metres.default(10).describe("Metres from the spot within which a player is not teleported."),
  memberSlack: metres.default(5).describe("Metres from the player within which a member is not teleported."),
  attempts: tickCount
    .min(1)
    .optional()
    .describe("The most attempts to place a player, one a tick. Default: those of two seconds."),
  fadeTicks: tickCount.min(1).default(30).describe("Ticks over which a companion who stays back fades out."),
});

export type EnlistedSettings = z.output<typeof enlistedSettings>;

/** The length of the retry window, in ticks. */
export const retryTicks = ({
  enlisted,
  tickRate,
}: {
  enlisted: EnlistedSettings;
  tickRate: number;
}): number => enlisted.attempts ?? 2 * tickRate;

const companion = fields({
  id: name.optional().describe("Its unit's id. Generated if left out."),
  troop: troopName.optional().describe("Default: its role's in the party's definition, or infantry."),
  stayBack: z.boolean().optional().describe("It leaves the field once the spawn phase has ended."),
});

/** What `join` takes in enlisted mode, besides the peer and the side. */
export const enlistmentFields = {
  at: point
    .optional()
    .describe(
      "Enlisted: where the party spawns. Default: far behind the army, or at the map's edge if late.",
    ),
  tier: tier.optional().describe("Enlisted: 1 to 9. Default 1."),
  gear: fields({
    ranged: z.boolean().optional().describe("Carries a missile weapon."),
    mounted: z.boolean().optional().describe("Rides a mount."),
  })
    .optional()
    .describe("Enlisted: what the player carries and rides."),
  duty: oneOf(TROOP_CLASSES).optional().describe("Enlisted: the formation to serve in, whatever their gear."),
  retinue: z.int().min(0).optional().describe("Enlisted: soldiers of the player's own, from tier 7."),
  companions: list(companion, LIMITS.members).optional().describe("Enlisted: named followers."),
};

/** What a player is placed by, from the first choice to the last resort. */
export type PlacementTarget = "formation" | "largestFormation" | "lord" | "ally";

/** How a player's placement ended. */
export type Placement = {
  attempts: number;
  /** A window that is cut short, because the player fell or left, has `expired` too. */
  outcome: "teleported" | "alreadyThere" | "expired" | "naval";
  target?: PlacementTarget;
  /** Where the player was teleported to. */
  to?: Vec;
  /** Why, in plain words. */
  reason: string;
};

/** Events of enlisted mode. */
export type EnlistedEvent =
  | { type: "unit.stayedBack"; unit: string; last: UnitView }
  | ({ type: "peer.placed"; peer: string } & Placement);
