import * as z from "zod";
import { fields } from "./values.ts";
import type { UnitView } from "./views.ts";

const share = z.number().min(0).max(1);
const factor = z.number().min(0).max(100);
const seconds = z.number().min(0.1).max(600);

/** The built-in troops' figures, and the factors for all. Damage is in foot soldiers' health. Each blow or missile does from half to one and a half times it. */
export const combatFigures = fields({
  reach: z
    .number()
    .min(0.2)
    .max(10)
    .default(1.3)
    .describe("Metres between two bodies within which blows land. Each unit has up to 40% more, by chance."),
  blowSeconds: seconds.default(1.2).describe("Seconds between a unit's blows."),
  blowDamage: share.default(0.14).describe("A mean blow, in foot soldiers' health."),
  shotSeconds: seconds.default(3).describe("Seconds between a unit's missiles."),
  shotDamage: share.default(0.3).describe("A mean missile, in foot soldiers' health."),
  accuracy: share.default(0.7).describe("The chance of a hit at no distance. It halves at the full range."),
  flankFactor: factor.default(2.25).describe("Multiplies a blow on a squad's flank or rear."),
  chargeFactor: factor.default(2).describe("Multiplies the first blow after the run-up of a charge."),
  riderFactor: factor.default(1.5).describe("Multiplies a rider's blows."),
  wallBlowFactor: factor
    .default(0.65)
    .describe("Multiplies a blow on the front of a shape with the stance `wall`."),
  wallShotFactor: factor.default(0.2).describe("Multiplies the chance that a missile hits such a front."),
  looseShotFactor: factor
    .default(0.7)
    .describe("Multiplies the chance that a missile hits a shape with the stance `loose`."),
});

/** How a unit came by a wound. */
export type HitKind = "melee" | "missile" | "host";

/** A host's own reckoning of a hit. Amounts are in foot soldiers' health. */
export type DamageRule = (hit: {
  by: UnitView;
  unit: UnitView;
  kind: "melee" | "missile";
  amount: number;
}) => number;
