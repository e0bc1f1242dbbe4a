import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { fields, list, name, oneOf, point } from "./values.ts";
import type { Vec } from "./vec.ts";
import type { UnitView } from "./views.ts";

export const enlistedSettings = fields({
  kind: oneOf(["field", "siege", "naval"]).default("field").describe("Decides where a player is placed."),
  formationByGear: z.boolean().default(false).describe("Gear decides the player's formation."),
});

/** What `join` takes in enlisted mode, besides the peer and the side. */
export const enlistmentFields = {
  at: point.optional().describe("Enlisted: where the party spawns."),
  tier: z.int().min(1).max(9).optional().describe("Enlisted: 1 to 9. Default 1."),
  gear: fields({ ranged: z.boolean().optional(), mounted: z.boolean().optional() })
    .optional()
    .describe("Enlisted: what the player carries and rides."),
  retinue: z.int().min(0).optional().describe("Enlisted: soldiers of the player's own, from tier 7."),
  companions: list(fields({ id: name.optional(), stayBack: z.boolean().optional() }), LIMITS.members)
    .optional()
    .describe("Enlisted: named followers."),
};

/** Events of enlisted mode. */
export type EnlistedEvent =
  | { type: "unit.stayedBack"; unit: string; last: UnitView }
  | {
      type: "peer.placed";
      peer: string;
      attempts: number;
      outcome: "teleported" | "alreadyThere" | "expired" | "naval";
      target?: "formation" | "largestFormation" | "lord" | "ally";
      to?: Vec;
    };
