import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { formationIndex, troopName } from "./troops.ts";
import { facing, fields, list, name, oneOf, point, tickCount } from "./values.ts";
import type { Vec } from "./vec.ts";

export const SIDES = ["attacker", "defender"] as const;
export type Side = (typeof SIDES)[number];

const bots = z
  .int()
  .min(0)
  .max(LIMITS.units / 2 - 100);

const startPose = fields({ at: point, facing });
const seconds = z.number().min(0).max(86_400);
const metres = z.number().min(0.5).max(1000);

const capture = fields({
  radius: metres.default(4).describe("Metres from a flag within which a unit holds it."),
  enemyRadius: metres.default(6).describe("Metres from a flag within which an enemy stops its capture."),
  seconds: seconds.default(10).describe("Seconds for which a flag must be held."),
});

const morale = fields({
  rate: z.number().min(0).max(1).default(0.0025).describe("Morale a second, for each flag of lead."),
  lastFlagSeconds: seconds
    .default(180)
    .describe("Seconds of fighting after which all flags but one go, and the rate doubles."),
});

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
  botsPerSide: z
    .union([bots, fields({ attacker: bots.optional(), defender: bots.optional() })], {
      error: `must be a whole number from 0 to ${bots.maxValue}, or { attacker, defender } with one for each`,
    })
    .optional()
    .describe("A total for both sides, or for each, split among its captains. Default: 25 for each captain."),
  definition: name
    .optional()
    .describe("The definition of each captain's squad. A captain's own choice comes first."),
  deal: oneOf(["roundRobin", "blocks"]).default("roundRobin").describe("How bots are dealt to the captains."),
  waves: list(fields({ after: tickCount.min(1), bots }), 100)
    .default([])
    .describe("More bots for each side, `after` so many ticks from the start."),
  grounds: fields({ attacker: startPose, defender: startPose })
    .optional()
    .describe("Where each side's front stands. Default: either side of the roomiest ground."),
  troops: list(troopName, 100, 1)
    .default(["infantry"])
    .describe("Troops, given in turn to each side's squads. A captain's own choice comes first."),
  aiCaptains: z.boolean().default(false).describe("AI captains take the places that no person holds."),
  graceSeconds: seconds.default(30).describe("Seconds for which a disconnected peer keeps their place."),
  takeoverSeconds: seconds.default(3).describe("Seconds before a fallen captain takes over a bot."),
  rounds: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("The match is the best of this many. Default: one battle, with no deployment and no clock."),
  deploymentSeconds: seconds.default(20).describe("With `rounds`: seconds of deployment before each fight."),
  roundSeconds: seconds.min(1).default(600).describe("With `rounds`: the most seconds of fighting in each."),
  flags: list(point, 3).default([]).describe("With `rounds`: where the flags stand."),
  capture: capture.prefault({}).describe("How a flag is taken."),
  morale: morale.prefault({}).describe("How flags move morale."),
  debugBroadcast: z.boolean().default(false).describe("Send every log line to everyone's chat."),
}).refine((given) => given.flags.length === 0 || given.rounds !== undefined, {
  path: ["flags"],
  error: "count only in a match; set `rounds` too",
});

/** A figure for each side. */
export type BySide<Value = number> = Record<Side, Value>;

export const enemyOf = (side: Side): Side => (side === "attacker" ? "defender" : "attacker");

export const isSide = (side: string): side is Side => SIDES.some((known) => known === side);

/** What ended a round. */
export type RoundEnd = "wipeOut" | "morale" | "time";

/** How a round went. A draw has no winner. */
export type RoundResult = { round: number; winner: Side | null; by: RoundEnd; survivors: BySide };

/** A flag that is still on the field. */
export type FlagView = {
  at: Vec;
  owner: Side | null;
  /** The side that is taking it, and how far that has come, from 0 to 1. */
  taker: Side | null;
  progress: number;
};

/** A match in Captain mode. */
export type MatchView = {
  /** From 1; 0 in the lobby. */
  round: number;
  /** Null in a single battle with no clock. */
  rounds: number | null;
  /** Rounds won. */
  score: BySide;
  /** Whether the last round has ended. */
  over: boolean;
  /** Null until the match is over, and after a drawn one. */
  winner: Side | null;
  /** Of the deployment or the fight. Null where no clock runs. */
  secondsLeft: number | null;
  flags: FlagView[];
  /** From −1, where the defender wins, to 1, where the attacker does. */
  morale: number;
  /** Living units. */
  survivors: BySide;
  /** The rounds that have ended. */
  results: RoundResult[];
};

/** Events of Captain mode. */
export type CaptainEvent =
  | { type: "round.began"; round: number }
  | ({ type: "round.ended" } & RoundResult)
  | { type: "match.ended"; winner: Side | null; score: BySide }
  | { type: "flag.taken"; at: Vec; side: Side }
  | { type: "peer.tookOver"; peer: string; unit: string };
