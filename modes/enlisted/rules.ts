import type { Definition } from "../../model/definition.ts";
import type { EnlistedSettings } from "../../model/enlisted.ts";
import { LIMITS } from "../../model/limits.ts";
import { ROLES } from "../../model/member.ts";
import type { Checked } from "../../model/requests.ts";
import { invalid, overCapacity, overLimit, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import type { TroopClass } from "../../model/troops.ts";
import { Vacancies } from "../../rules/vacancies.ts";

type Join = Checked<"join">;

/** A player's class, or undefined below the tier at which it is told from their gear. */
export function classOf(
  { classTier }: EnlistedSettings,
  { tier = 1, gear }: Pick<Join, "tier" | "gear">,
): TroopClass | undefined {
  if (tier < classTier) return undefined;
  if (gear?.mounted) return gear.ranged ? "horseArcher" : "cavalry";
  return gear?.ranged ? "ranged" : "infantry";
}

export const commands = ({ commandTier }: EnlistedSettings, tier: number): boolean => tier >= commandTier;

export const retinueCap = ({ commandTier, retinueCaps }: EnlistedSettings, tier: number): number =>
  tier < commandTier ? 0 : retinueCaps[Math.min(tier - commandTier, retinueCaps.length - 1)];

/** Why a player of this tier cannot have so large a retinue, if they cannot. */
export function refuseRetinue(settings: EnlistedSettings, tier: number, size: number): Refusal | undefined {
  const cap = retinueCap(settings, tier);
  if (size <= cap) return undefined;
  const hint = commands(settings, tier) ? "" : `; a retinue comes with tier ${settings.commandTier}`;
  return overCapacity(`a retinue of ${size} is above the cap of ${cap} at tier ${tier}${hint}`);
}

/** One of a party besides the player. A troop that is left open is their role's. */
export type Follower = { rank: "retinue" | "companion"; troop?: string; stayBack?: boolean };

/** The followers that a request asks for. */
export const followersOf = ({ retinue = 0, companions = [] }: Join): Follower[] => [
  ...Array.from({ length: retinue }, () => ({ rank: "retinue" as const })),
  ...companions.map((given) => ({ ...given, rank: "companion" as const })),
];

/** The followers whom the tier and the definition have places for, each with a role. Companions are served first, and stay-backs need none. */
export function withPlaces<Member extends Follower>(
  settings: EnlistedSettings,
  tier: number,
  definition: Definition | undefined,
  followers: readonly Member[],
): (Member & { role: string })[] {
  const terms = commands(settings, tier) ? definition : undefined;
  const vacancies = Vacancies.underSergeant(terms);
  const companions = followers.map(({ rank, troop, stayBack }) => {
    if (rank !== "companion") return undefined;
    // The role that they would have in an empty squad.
    if (stayBack) return Vacancies.underSergeant(terms).takeAny({ role: rank, troop }) ?? ROLES.soldier;
    return vacancies.takeAny({ role: rank, troop });
  });
  vacancies.closeIfUnlisted("companion");
  let room = retinueCap(settings, tier);
  return followers.flatMap((follower, index) => {
    const { rank, troop } = follower;
    const role = rank === "retinue" && room > 0 ? vacancies.take({ role: rank, troop }) : companions[index];
    if (role === undefined) return [];
    if (rank === "retinue") room--;
    return [{ ...follower, role }];
  });
}

/** The player, their retinue and their companions. */
export const partySize = ({ retinue = 0, companions = [] }: Join): number => 1 + retinue + companions.length;

/** Why a party cannot enlist, if it cannot. */
export function refuseParty(
  settings: EnlistedSettings,
  join: Join,
  definition: Definition | undefined,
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
  if (refusal) return refusal;
  const size = partySize(join);
  if (size > LIMITS.members)
    return overLimit(`a party of ${size} is past the limit of ${LIMITS.members} in a squad`);
  const active = followersOf(join).filter(({ stayBack }) => !stayBack);
  const most = 1 + withPlaces(settings, join.tier ?? 1, definition, active).length;
  if (1 + active.length > most)
    return overCapacity(
      `a party of ${1 + active.length} is more than the ${most} that the definition ${quote(join.definition ?? "")} holds`,
    );
}
