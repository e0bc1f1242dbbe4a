import type { EnlistedSettings } from "../../model/enlisted.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Checked } from "../../model/requests.ts";
import { invalid, overCapacity, overLimit, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { TroopClass } from "../../model/troops.ts";

type Join = Checked<"join">;

/** A player's class, or undefined below the tier at which it is told from their gear. */
export function classOf({ classTier }: EnlistedSettings, { tier = 1, gear }: Join): TroopClass | undefined {
  if (tier < classTier) return undefined;
  if (gear?.mounted) return gear.ranged ? "horseArcher" : "cavalry";
  return gear?.ranged ? "ranged" : "infantry";
}

export const commands = ({ commandTier }: EnlistedSettings, tier: number): boolean => tier >= commandTier;

/** Why a player of this tier cannot have so large a retinue, if they cannot. */
export function refuseRetinue(settings: EnlistedSettings, tier: number, size: number): Refusal | undefined {
  const { commandTier, retinueCaps } = settings;
  const cap = commands(settings, tier)
    ? retinueCaps[Math.min(tier - commandTier, retinueCaps.length - 1)]
    : 0;
  if (size <= cap) return undefined;
  const hint = commands(settings, tier) ? "" : `; a retinue comes with tier ${commandTier}`;
  return overCapacity(`a retinue of ${size} is above the cap of ${cap} at tier ${tier}${hint}`);
}

/** The player, their retinue and their companions. */
export const partySize = ({ retinue = 0, companions = [] }: Join): number => 1 + retinue + companions.length;

/** Why a party cannot enlist, if it cannot. */
export function refuseParty(
  settings: EnlistedSettings,
  join: Join,
  isTaken: (unit: string) => boolean,
): Refusal | undefined {
  if (join.troop !== undefined)
    return invalid("troop: an enlisted player's class comes from `gear`; give that instead");
  const ids = new Set<string>();
  for (const { id } of join.companions ?? []) {
    if (id === undefined) continue;
    if (ids.has(id) || isTaken(id))
      return invalid(`companions: the id ${quote(id)} is in use already; choose another`);
    ids.add(id);
  }
  const refusal = refuseRetinue(settings, join.tier ?? 1, join.retinue ?? 0);
  if (refusal || partySize(join) <= LIMITS.members) return refusal;
  return overLimit(`a party of ${partySize(join)} is past the limit of ${LIMITS.members} in a squad`);
}
