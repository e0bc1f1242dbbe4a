import * as z from "zod";
import { captainSettings } from "./captain.ts";
import { combatFigures } from "./combat.ts";
import { definitionSchema } from "./definition.ts";
import { enlistedSettings } from "./enlisted.ts";
import { LIMITS } from "./limits.ts";
import { fields, name, oneOf, PAST_LIMIT, speed } from "./values.ts";

const metres = z.number().min(0.01).max(1000);
const radius = z.number().min(0.25).max(5);

const figures = fields({
  footRadius: radius.default(0.38).describe("Metres."),
  footSpeed: speed.default(4.4).describe("Top speed on foot, in metres a second."),
  mountRadius: radius.default(0.6).describe("Metres."),
  mountSpeed: speed.default(10).describe("Top speed when mounted, in metres a second."),
  arrivalRadius: metres.default(0.15).describe("Metres from its slot at which a unit has arrived."),
  restartRadius: metres.default(0.4).describe("Metres from its slot at which a standing unit moves again."),
  moverTolerance: metres
    .default(1.25)
    .describe("Metres from its slot at which a unit has arrived, if a host's mover brings it no nearer."),
  followGap: metres.default(3.5).describe("Metres from the captain to the front rank of those who follow."),
  followSlack: metres.default(2.5).describe("Metres that the captain moves before they set off again."),
  mountedFollowSlack: metres.default(4).describe("The same for a mounted captain."),
  advanceGap: metres.default(2).describe("Metres from the enemy at which an advance ends."),
  missileRange: metres.default(40).describe("Metres. An advance of troops that shoot ends within it."),
  fallBackDistance: metres.default(7).describe("Metres."),
  retreatDistance: metres.default(50).describe("Metres."),
  spawnsPerTick: z
    .int()
    .min(1)
    .max(LIMITS.units)
    .default(64)
    .describe("The most units that spawn in one tick."),
  combat: combatFigures.prefault({}).describe("Built-in combat."),
}).refine((given) => given.restartRadius > given.arrivalRadius, {
  path: ["restartRadius"],
  error: "must be above arrivalRadius, or standing units twitch",
});

export const BUILT_IN_MODES = ["open", "captain", "enlisted"] as const;

export type BuiltInMode = (typeof BUILT_IN_MODES)[number];

/** A built-in mode, or one in the registry. */
export type ModeName = (typeof BUILT_IN_MODES)[number] | (string & {});

export const isHostMode = (mode: string): boolean => !BUILT_IN_MODES.some((builtIn) => builtIn === mode);

/** The built-in mode that admits a battle's players. A host's mode has them join as open mode does. */
export const baseMode = (mode: string): string => (isHostMode(mode) ? "open" : mode);

/** The part of a battle's configuration that is plain data. */
export const settingsFields = {
  seed: z.int().default(1).describe("Decides everything random."),
  tickRate: z.int().min(1).max(1000).default(60).describe("Ticks in a second of battle time."),
  axes: oneOf(["yDown", "yUp"])
    .default("yDown")
    .describe("Which way y grows, seen from above with x to the right. It decides left and right."),
  mode: (name as z.ZodType as z.ZodType<ModeName, ModeName>)
    .default("open")
    .describe(
      '"open", in which the host makes the squads; "captain"; "enlisted"; or a mode in the registry.',
    ),
  movement: oneOf(["builtin", "external"]).default("builtin").describe("External: the host moves units."),
  combat: oneOf(["builtin", "external"])
    .default("external")
    .describe("External: nobody dies unless the host says."),
  definitions: z
    .record(name, definitionSchema.omit({ score: true }))
    .refine(
      (given) => Object.keys(given).length <= LIMITS.registryEntries,
      `${PAST_LIMIT} ${LIMITS.registryEntries} entries`,
    )
    .optional()
    .describe(
      "Squad definitions by name, beside the registry's. These are saved with the battle, and have no `score`.",
    ),
  captain: captainSettings.prefault({}).describe("Captain mode."),
  enlisted: enlistedSettings.prefault({}).describe("Enlisted mode."),
  figures: figures.prefault({}).describe("Sizes, speeds and distances."),
};

export const settingsSchema = fields(settingsFields);

/** Settings as a host writes them. */
export type SettingsInput = z.input<typeof settingsSchema>;

/** Settings with every default filled in. */
export type Settings = z.output<typeof settingsSchema>;
export type Figures = Settings["figures"];

/** The settings under `captain` that hold in every mode. */
const IN_EVERY_MODE = ["captain.debugBroadcast", "captain.graceSeconds"];

/** What is wrong, if a mode's settings would be ignored because `mode` was left out. */
export function missingMode(settings: SettingsInput = {}): string | undefined {
  if (settings.mode !== undefined) return undefined;
  for (const mode of ["captain", "enlisted"] as const) {
    for (const [field, value] of Object.entries<unknown>(settings[mode] ?? {})) {
      const setting = `${mode}.${field}`;
      if (value !== undefined && !IN_EVERY_MODE.includes(setting))
        return `is left out, so ${setting} would be ignored; add mode: "${mode}"`;
    }
  }
}
