import type { Checks } from "../../actors/feature.ts";
import { InputError } from "../../model/input-error.ts";
import { refuseUnregistered, type CheckedRegistry } from "../../model/registry.ts";
import type { Refusal } from "../../model/result.ts";
import type { Settings } from "../../model/settings.ts";

/** Refuses a request that names a troop which the registry lacks, or a player's definition. */
export function troopChecks({ troops, definitions }: CheckedRegistry): Checks {
  const refuseAny = (...holders: readonly { troop?: string }[]): Refusal | undefined =>
    holders.map(({ troop }) => refuseUnregistered("troop", troop, troops)).find(Boolean);
  return {
    createSquad: (spec) => refuseAny(spec, ...(spec.members ?? [])),
    recruit: ({ members }) => refuseAny(...members),
    join: (join) =>
      refuseAny(join, ...(join.companions ?? [])) ??
      refuseUnregistered("definition", join.definition, definitions),
    assignTask: ({ task }) => refuseAny(task.filter),
  };
}

/** Throws if the settings name a troop or a definition which the registry lacks. */
export function checkSettingsTroops(
  { captain, enlisted }: Settings,
  { troops, definitions }: CheckedRegistry,
): void {
  const unknown = refuseUnregistered("definition", captain.definition, definitions);
  if (unknown) throw new InputError(`config.captain.definition: ${unknown.message}`);
  const named = [
    ...captain.troops.map((troop, index) => [`captain.troops[${index}]`, troop]),
    ...enlisted.waves.map(({ troop }, index) => [`enlisted.waves[${index}].troop`, troop]),
  ];
  for (const [field, troop] of named) {
    const refusal = refuseUnregistered("troop", troop, troops);
    if (refusal) throw new InputError(`config.${field}: ${refusal.message}`);
  }
}
