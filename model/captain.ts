import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { formationIndex } from "./troops.ts";
import { facing, fields, list, oneOf, point, tickCount } from "./values.ts";

export const SIDES = ["attacker", "defender"] as const;
export type Side = (typeof SIDES)[number];

const bots = z
  .int()
  .min(0)
  .max(LIMITS.units / 2 - 100);

const musterGround = fields({ at: point, facing });

export const captainSettings = fields({
  enabled: z.boolean().default(true).describe("False merges neither side."),
  mergedSide: oneOf([...SIDES, "both"])
    .default("both")
    .describe("The side whose squads share one formation."),
  realFormationIndex: formationIndex.default(0).describe("The formation that a merged side shares."),
  teamCap: z
    .int()
    .min(1)
    .max(100)
    .default(10)
    .describe("Captains on each side; at most 8 where it is not merged."),
  botsPerSide: bots.optional().describe("A total, split among the captains. Default: 25 for each."),
  deal: oneOf(["roundRobin", "blocks"]).default("roundRobin").describe("How bots are dealt to the captains."),
  waves: list(fields({ after: tickCount.min(1), bots }), 100)
    .default([])
    .describe("More bots for each side, `after` so many ticks from the start."),
  grounds: fields({ attacker: musterGround, defender: musterGround })
    .optional()
    .describe("Where each side's front stands. Default: either side of the roomiest ground."),
  graceSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(30)
    .describe("How long a disconnected peer keeps their place."),
  debugBroadcast: z.boolean().default(false).describe("Send every log line to everyone's chat."),
});

/** Events of Captain mode. */
export type CaptainEvent = { type: "round.ended"; round: number; winner: string | null };
