import * as z from "zod";
import { LIMITS } from "../../model/limits.ts";
import { fields, oneOf } from "../../model/values.ts";
import type { SquadView, UnitView } from "../../model/views.ts";

/** What clients are sent. `sight` or `canSee` turns fog of war on. No function here may be async. */
export type WireOptions = {
  /** Metres from a side's units, and its allies', within which it is sent other units. */
  sight?: number;
  /** Whether a side may be sent a squad that is neither its own nor an ally's. With `sight`, both must allow it. */
  canSee?(side: string, squad: SquadView): boolean;
  /** The units that a viewer with no side is sent under fog. Default "none". */
  spectatorsSee?: "none" | "all";
  /** JSON for all who see a unit, as its `data` in the mirror. */
  unitData?(unit: UnitView): unknown;
  /** JSON for all who see any of a squad, as its `data` in the mirror. */
  squadData?(squad: SquadView): unknown;
  /** JSON for one side alone, or with null for the spectators, as `mirror.data`. */
  sideData?(side: string | null): unknown;
};

/** What `Feed` takes. */
export type FeedOptions = WireOptions & {
  /** Hears of the first failure of each function above. Default: it is printed. */
  onError?(error: Error): void;
};

/** The schema of an option that is a host's function. */
export const hostFunction = <Hook>(): z.ZodOptional<z.ZodType<Hook>> =>
  z.custom<Hook>((value) => typeof value === "function", "must be a function").optional();

export const wireOptionsSchema = fields({
  sight: z
    .number("must be a number of metres; leave it out for no limit")
    .min(0, "must be 0 or more; leave it out for no limit")
    .max(3 * LIMITS.coordinate, `must be at most ${3 * LIMITS.coordinate}; leave it out for no limit`)
    .optional(),
  canSee: hostFunction<WireOptions["canSee"]>(),
  spectatorsSee: oneOf(["none", "all"]).optional(),
  unitData: hostFunction<WireOptions["unitData"]>(),
  squadData: hostFunction<WireOptions["squadData"]>(),
  sideData: hostFunction<WireOptions["sideData"]>(),
});

export const feedOptionsSchema = fields({
  ...wireOptionsSchema.shape,
  onError: hostFunction<FeedOptions["onError"]>(),
});

export const hasFog = ({ sight, canSee }: WireOptions): boolean =>
  sight !== undefined || canSee !== undefined;

/** Whether a side, or with null a spectator, is sent every unit. */
export const seesAll = (options: WireOptions, side: string | null): boolean =>
  !hasFog(options) || (side === null && options.spectatorsSee === "all");
